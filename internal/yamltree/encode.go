package yamltree

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Encode returns the node for what v points to. Zero and empty fields are left out; a pointer to zero is kept.
func Encode(v any) *Node {
	n := new(Node)
	encode(n, reflect.ValueOf(v))
	return n
}

func encode(n *Node, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		encode(n, v.Elem())
	case reflect.String:
		n.Kind = String
		n.Text = v.String()
	case reflect.Bool:
		n.Kind = Bool
		n.Text = strconv.FormatBool(v.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		n.Kind = Number
		n.Text = strconv.FormatInt(v.Int(), 10)
	case reflect.Slice:
		if data, isBytes := reflect.TypeAssert[[]byte](v); isBytes {
			n.Kind = String
			n.Text = base64.StdEncoding.EncodeToString(data)
			return
		}
		n.Kind = List
		n.Kids = newNodes(v.Len())
		for i, kid := range n.Kids {
			encode(kid, v.Index(i))
		}
	case reflect.Map:
		encodeMap(n, v)
	case reflect.Struct:
		encodeStruct(n, v)
	}
}

func encodeMap(n *Node, v reflect.Value) {
	n.Kind = Map
	n.Kids = newNodes(v.Len())
	i := 0
	if texts, ok := reflect.TypeAssert[map[string]string](v); ok { // labels and data: most maps
		for key, text := range texts {
			*n.Kids[i] = Node{Kind: String, Key: key, Text: text}
			i++
		}
	} else {
		for key, value := range v.Seq2() {
			n.Kids[i].Key = key.String()
			encode(n.Kids[i], value)
			i++
		}
	}
	slices.SortFunc(n.Kids, ByKey)
}

func encodeStruct(n *Node, v reflect.Value) {
	shape := ShapeOf(v.Type())
	if shape.Custom {
		encodeCustom(n, v)
		return
	}
	present := make([]*Field, 0, 16)
	for i := range shape.Fields {
		if f := &shape.Fields[i]; f.isSetIn(v) {
			present = append(present, f)
		}
	}
	n.Kind = Map
	n.Kids = newNodes(len(present))
	for i, f := range present {
		n.Kids[i].Key = f.Name
		encode(n.Kids[i], v.FieldByIndex(f.Index))
	}
}

// isSetIn runs for every field of every generated struct, so it takes the cheapest test for each kind.
func (f *Field) isSetIn(parent reflect.Value) bool {
	v := parent.Field(f.Index[0])
	if len(f.Index) > 1 {
		v = v.FieldByIndex(f.Index[1:])
	}
	switch v.Kind() {
	case reflect.Map, reflect.Slice, reflect.String:
		return v.Len() > 0
	case reflect.Pointer:
		return !v.IsNil()
	default:
		return !v.IsZero()
	}
}

func encodeCustom(n *Node, v reflect.Value) {
	if q, ok := reflect.TypeAssert[resource.Quantity](v); ok {
		n.Kind = String
		n.Text = q.String()
	} else if i, ok := reflect.TypeAssert[intstr.IntOrString](v); ok {
		n.Kind = String
		n.Text = i.String()
		if i.Type == intstr.Int {
			n.Kind = Number
		}
	} else if value, err := FromJSON(v.Interface()); err == nil { // it was decoded from JSON, so it encodes
		n.Kind = value.Kind
		n.Text = value.Text
		n.Kids = value.Kids
	}
}
