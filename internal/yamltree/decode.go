package yamltree

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"render.gitops.dev/render/internal/diag"
)

// Decode fills the value that into points to, and reports every mismatch with its line and field.
// An unknown field comes back as a warning, for the caller to raise. No message repeats a value: it may be a secret.
func (n *Node) Decode(into any) diag.List {
	var d decoder
	if n != nil {
		d.decode(n, reflect.ValueOf(into).Elem())
	}
	return d.problems
}

// DecodeStrict is Decode with unknown fields as errors.
func (n *Node) DecodeStrict(into any) diag.List { return n.Decode(into).AsErrors() }

type decoder struct {
	path     []step
	problems diag.List
	// inShortForm says that quotes are unlikely to be what a mistyped value lacks.
	inShortForm bool
}

// step is a map key, or a list index where index is not negative.
type step struct {
	key   string
	index int
}

func (d *decoder) fail(n *Node, format string, args ...any) {
	var path string
	for _, s := range d.path {
		if s.index >= 0 {
			path += "[" + strconv.Itoa(s.index) + "]"
		} else {
			path = Join(path, s.key)
		}
	}
	d.problems = append(d.problems, diag.Problem{Line: int(n.Line), Field: path, Message: fmt.Sprintf(format, args...)})
}

// last returns the problem that fail has just added.
func (d *decoder) last() *diag.Problem { return &d.problems[len(d.problems)-1] }

func (d *decoder) want(n *Node, kind Kind) bool {
	switch {
	case n.Kind == kind:
		return true
	case kind == String && n.Kind < String && !d.inShortForm:
		d.fail(n, "must be text, not %s; quote it", n.Kind)
	default:
		d.fail(n, "must be %s, not %s", kind, n.Kind)
	}
	switch kind {
	case Number:
		d.last().Code = diag.WantsNumber
	case String:
		d.last().Code = diag.WantsText
	}
	return false
}

// shortForm decodes a lone value into the field that it stands for.
func (d *decoder) shortForm(n *Node, v reflect.Value, field *Field) {
	before := len(d.problems)
	d.inShortForm = true
	d.field(n, v, field)
	d.inShortForm = false
	if len(d.problems) == before || n.RespeltByKustomize {
		return
	}
	p := &d.problems[before]
	p.Message = fmt.Sprintf("a lone value here stands for %q, which %s; "+
		"for the other fields, or the defaults, write a map such as {}", field.Name, p.Message)
}

func (d *decoder) descend(s step, n *Node, v reflect.Value) {
	d.path = append(d.path, s)
	d.decode(n, v)
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) decode(n *Node, v reflect.Value) {
	if v.Kind() == reflect.Pointer {
		if n.Kind != Null {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(n, v.Elem())
		}
		return
	}
	if n.Kind == String && !n.RespeltByKustomize && v.Kind() == reflect.String {
		v.SetString(n.Text)
		return
	}
	switch shape := ShapeOf(v.Type()); {
	case shape.AsTyped && n.RespeltByKustomize:
		d.fail(n, "kustomize rewrites an unquoted number, date, "+
			"True or null (0755 becomes 493) before render sees it; quote it")
	case shape.AsTyped && n.Kind < Map:
		v.SetString(n.Text)
	case shape.Short != nil && n.Kind < Map:
		d.shortForm(n, v, shape.Short)
	case n.Kind == Null:
	case shape.Custom:
		d.custom(n, v)
	case v.Kind() == reflect.Struct:
		d.structure(n, v, shape)
	case v.Kind() == reflect.Map:
		d.mapping(n, v)
	case v.Kind() == reflect.Slice:
		d.slice(n, v)
	default:
		d.scalar(n, v)
	}
}

func (d *decoder) structure(n *Node, v reflect.Value, shape *Shape) {
	if !d.want(n, Map) {
		return
	}
	for _, kid := range n.Kids {
		d.path = append(d.path, step{kid.Key, -1})
		if f := shape.Field(kid.Key); f != nil {
			d.field(kid, v, f)
		} else {
			d.unknownField(kid, shape)
		}
		d.path = d.path[:len(d.path)-1]
	}
}

func (d *decoder) field(n *Node, parent reflect.Value, f *Field) {
	if len(f.Enum) > 0 && n.Kind == String && !slices.Contains(f.Enum, n.Text) {
		d.fail(n, "must be one of %s", strings.Join(f.Enum, ", "))
	}
	d.decode(n, parent.FieldByIndex(f.Index))
}

func (d *decoder) mapping(n *Node, v reflect.Value) {
	if n.Kind == List {
		d.fail(n, "must be a map of NAME: VALUE, not a list")
		return
	}
	if !d.want(n, Map) {
		return
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Kids)))
	key := reflect.New(v.Type().Key()).Elem()
	value := reflect.New(v.Type().Elem()).Elem()
	for _, kid := range n.Kids {
		key.SetString(kid.Key)
		value.SetZero()
		d.descend(step{kid.Key, -1}, kid, value)
		v.SetMapIndex(key, value)
	}
}

func (d *decoder) slice(n *Node, v reflect.Value) {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		data, err := base64.StdEncoding.DecodeString(n.Text)
		if d.want(n, String) && err != nil {
			d.fail(n, "must be base64")
		}
		v.SetBytes(data)
		return
	}
	if !d.want(n, List) {
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(n.Kids), len(n.Kids)))
	for i, kid := range n.Kids {
		d.descend(step{index: i}, kid, v.Index(i))
	}
}

func (d *decoder) scalar(n *Node, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Interface:
		v.Set(reflect.ValueOf(n.Value()))
	case v.Kind() == reflect.String && d.want(n, String):
		v.SetString(n.Text)
	case v.Kind() == reflect.Bool && d.want(n, Bool):
		v.SetBool(booleans[n.Text])
	case v.CanInt() && d.want(n, Number):
		i, err := strconv.ParseInt(n.Literal(), 10, v.Type().Bits())
		if err != nil {
			d.fail(n, "must be a whole number that fits %d bits", v.Type().Bits())
		}
		v.SetInt(i)
	}
}

func (d *decoder) custom(n *Node, v reflect.Value) {
	switch into := v.Addr().Interface().(type) {
	case *resource.Quantity:
		var ok bool
		*into, ok = n.Quantity()
		if !ok {
			d.fail(n, "must be a quantity such as 10Gi or 512Mi, or for CPU 2 or 500m")
			d.last().Code = diag.WantsNumber
		}
	case *intstr.IntOrString:
		if n.Kind == String {
			*into = intstr.FromString(n.Text)
		} else {
			d.scalar(n, reflect.ValueOf(&into.IntVal).Elem())
		}
	case json.Unmarshaler:
		if data, err := n.MarshalJSON(); err != nil || into.UnmarshalJSON(data) != nil {
			d.fail(n, "is not a valid %s", v.Type().Name())
		}
	}
}
