// Package meaning compares objects as the API server does, and knows which fields it will not let change.
package meaning

import (
	"reflect"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// quantity flags the scalars of a normal form that compare by amount. No other node of one has a line.
const quantity = -1

// Of returns a copy of the object without nulls, empty values and defaults, and with quantities tidied.
func Of(o *object.Object) *tree.Node {
	n := Normalize(o.Node, o.GoType())
	if o.GroupKind == object.Secret {
		n.Delete("stringData")
		n.Delete("data")
		for key, value := range o.Data() {
			n.Ensure("data").Set(key, tree.NewString(string(value)))
		}
	}
	return n
}

// Normalize is Of for any node of type t. A nil t stands for a shape that render does not know.
func Normalize(n *tree.Node, t reflect.Type) *tree.Node {
	if n == nil {
		return nil
	}
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	out := &tree.Node{Kind: n.Kind, Key: n.Key, Text: n.Literal()}
	switch {
	case t == tree.QuantityType:
		if q, ok := n.Quantity(); ok {
			out.Kind, out.Text, out.Line = tree.String, q.String(), quantity
		}
	case t != nil && t.Kind() == reflect.Struct && n.Kind == tree.Map:
		normalizeStruct(out, n, t)
	default:
		var elem reflect.Type
		if t != nil && (t.Kind() == reflect.Map || t.Kind() == reflect.Slice) {
			elem = t.Elem()
		}
		for _, kid := range n.Kids {
			switch {
			case n.Kind == tree.List:
				out.Kids = append(out.Kids, Normalize(kid, elem))
			case kid.Kind != tree.Null:
				out.Set(kid.Key, Normalize(kid, elem))
			case elem != nil && elem.Kind() == reflect.String: // the server keeps the key, with empty text
				out.Set(kid.Key, tree.NewString(""))
			}
		}
	}
	return out
}

func normalizeStruct(out, n *tree.Node, t reflect.Type) {
	shape := tree.ShapeOf(t)
	for _, kid := range n.Kids {
		f := shape.Field(kid.Key)
		if kid.Kind == tree.Null {
			continue
		} else if f == nil {
			out.Set(kid.Key, Normalize(kid, nil))
			continue
		}
		value := Normalize(kid, f.Type)
		preset, hasDefault := defaults[[2]string{f.Owner.Name(), f.Name}]
		if len(value.Kids) == 0 && ((hasDefault && value.Text == preset) || (f.Type.Kind() != reflect.Pointer && isZero(value))) {
			continue
		}
		out.Set(kid.Key, value)
	}
	if apply := dependentDefaults[t.Name()]; apply != nil {
		apply(out)
	}
}

func isZero(n *tree.Node) bool {
	return n.Text == "" || (n.Kind == tree.Number && n.Text == "0") || (n.Kind == tree.Bool && n.Text == "false")
}
