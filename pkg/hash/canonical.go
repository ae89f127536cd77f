package hash

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Canonical returns an object's meaning as JSON with one spelling.
// The object is anything that encoding/json can write: a k8s.io/api struct, a map or a json.RawMessage.
// A k8s.io/api struct counts as its manifest: with its kind and apiVersion, and without its zero fields.
// A Secret's data is always left out, so an object that has data and no known kind is an error.
func Canonical(object any) ([]byte, error) { return appendCanonical(nil, object) }

func appendCanonical(out []byte, object any) ([]byte, error) {
	n, err := manifestOf(object)
	if err != nil {
		return nil, err
	}
	where := inside
	if n.Str("kind") == "Secret" && n.Str("apiVersion") == "v1" {
		where = inSecret
	}
	return appendValue(out, n, where), nil
}

// place is where in an object a map stands, as far as the rules care.
type place uint8

const (
	inside place = iota
	inSecret
	inMetadata
	inMetadataMap
	inAnnotations
	inResources
	inQuantities
)

func (p place) below(key string) place {
	switch {
	case key == "metadata":
		return inMetadata
	case key == "resources":
		return inResources
	case p == inMetadata && key == "annotations":
		return inAnnotations
	case p == inMetadata && key == "labels":
		return inMetadataMap
	case p == inResources && (key == "requests" || key == "limits"):
		return inQuantities
	}
	return inside
}

// marks are the annotations that say how an object is delivered, not what it is. This list is frozen.
var marks = []string{
	api.ArgoSyncOptions, api.ArgoSyncWave, api.ArgoCompareOptions,
	api.FluxForce, api.FluxPrune, api.FluxSubstitute, api.SpecHash, api.LastApplied,
}

func (p place) omits(n *yamltree.Node) bool {
	switch p {
	case inSecret:
		return n.Key == "data" || n.Key == "stringData"
	case inAnnotations:
		return strings.HasPrefix(n.Key, api.Group+"/") || slices.Contains(marks, n.Key)
	}
	return false
}

func appendValue(out []byte, n *yamltree.Node, where place) []byte {
	switch n.Kind {
	case yamltree.Map:
		return appendMap(out, n, where)
	case yamltree.List:
		out = append(out, '[')
		for i, item := range n.Kids {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(out, item, inside)
		}
		return append(out, ']')
	case yamltree.String:
		return appendString(out, n.Text)
	default:
		return append(out, n.Literal()...)
	}
}

func appendMap(out []byte, n *yamltree.Node, where place) []byte {
	kids := n.Kids
	if !slices.IsSortedFunc(kids, yamltree.ByKey) {
		kids = slices.SortedFunc(slices.Values(kids), yamltree.ByKey)
	}
	out = append(out, '{')
	first := len(out)
	for _, kid := range kids {
		if kid.Kind == yamltree.Null || where.omits(kid) {
			continue
		}
		start := len(out)
		below := where.below(kid.Key)
		if start > first {
			out = append(out, ',')
		}
		out = append(appendString(out, kid.Key), ':')
		valueStart := len(out)
		if amount, ok := amountOf(kid, where); ok {
			out = appendString(out, amount)
		} else {
			out = appendValue(out, kid, below)
		}
		if (below == inMetadata || below == inMetadataMap || below == inAnnotations) && string(out[valueStart:]) == "{}" {
			out = out[:start]
		}
	}
	return append(out, '}')
}

func amountOf(n *yamltree.Node, where place) (string, bool) {
	if where != inQuantities {
		return "", false
	}
	q, ok := n.Quantity()
	if !ok {
		return "", false
	}
	amount := q.AsDec().String()
	if strings.Contains(amount, ".") {
		amount = strings.TrimSuffix(strings.TrimRight(amount, "0"), ".")
	}
	return amount, true
}

// appendString does not use encoding/json, whose choice of escapes has changed between Go releases.
func appendString(out []byte, s string) []byte {
	const hexDigits = "0123456789abcdef"
	out = append(out, '"')
	start := 0
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			out = append(append(out, s[start:i]...), '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
			start = i + 1
		}
	}
	return append(append(out, s[start:]...), '"')
}
