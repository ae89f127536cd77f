package yamltree

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Literal returns the one spelling of a scalar's value: 493 for 0755, true for yes.
func (n *Node) Literal() string {
	switch n.Kind {
	case Null:
		return "null"
	case Bool:
		return strconv.FormatBool(booleans[n.Text])
	case Number:
		literal, _ := numberLiteral(n.Text)
		return literal
	default:
		return n.Text
	}
}

// booleans are those of YAML 1.1, which is what kubectl reads.
var booleans = map[string]bool{
	"true": true, "True": true, "TRUE": true, "y": true, "Y": true, "yes": true, "Yes": true, "YES": true,
	"on": true, "On": true, "ON": true,
	"false": false, "False": false, "FALSE": false, "n": false, "N": false, "no": false, "No": false, "NO": false,
	"off": false, "Off": false, "OFF": false,
}

func numberLiteral(text string) (string, bool) {
	if text == "0" || (text != "" && text[0] != '0' && len(text) < 19 && strings.Trim(text, "0123456789") == "") {
		return text, true
	}
	text = strings.ReplaceAll(text, "_", "")
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(i, 10), true
	}
	if u, err := strconv.ParseUint(text, 0, 64); err == nil {
		return strconv.FormatUint(u, 10), true
	}
	f, err := strconv.ParseFloat(text, 64)
	if f == 0 {
		f = 0 // not -0
	}
	return strconv.FormatFloat(f, 'f', -1, 64), err == nil && !math.IsInf(f, 0) && !math.IsNaN(f)
}

// Value returns n as the maps, slices and scalars that templates and patch libraries take.
func (n *Node) Value() any {
	switch n.Kind {
	case Null:
		return nil
	case Bool:
		return booleans[n.Text]
	case Number:
		if i, err := strconv.ParseInt(n.Literal(), 10, 64); err == nil {
			return i
		}
		return json.Number(n.Literal())
	case Map:
		m := make(map[string]any, len(n.Kids))
		for _, kid := range n.Kids {
			m[kid.Key] = kid.Value()
		}
		return m
	case List:
		l := make([]any, len(n.Kids))
		for i, kid := range n.Kids {
			l[i] = kid.Value()
		}
		return l
	default:
		return n.Text
	}
}

// longestQuantity also keeps out exponents such as 1e999999999, which take minutes to compare.
const longestQuantity = 40

// Quantity reads a scalar as a Kubernetes quantity.
func (n *Node) Quantity() (resource.Quantity, bool) {
	if !n.Is(String) && !n.Is(Number) {
		return resource.Quantity{}, false
	}
	text := strings.TrimSpace(n.Literal())
	if e := strings.IndexAny(text, "eE"); len(text) > longestQuantity || (e >= 0 && len(text)-e > len("e-99")) {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}
