package object

import (
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/tree"
)

// Typed is an object as its k8s.io/api struct.
type Typed = metav1.Object

// FromTyped wraps a struct of kind gk, which need not have its apiVersion and kind set.
func FromTyped(gk GroupKind, typed Typed) *Object {
	n := tree.Encode(typed)
	n.Set("apiVersion", tree.NewString(gk.Info().APIVersion()))
	n.Set("kind", tree.NewString(gk.Kind))
	return New(n)
}

// GoType returns the object's k8s.io/api type, or nil.
func (o *Object) GoType() reflect.Type {
	return o.Info.Types[strings.TrimPrefix(o.Node.Str("apiVersion"), "/")]
}

// Typed returns the object as a struct, or nil where render has no type for it. Unknown fields are warnings.
func (o *Object) Typed() (Typed, diag.List) {
	t := o.GoType()
	if t == nil {
		return nil, nil
	}
	typed := reflect.New(t).Interface().(Typed)
	return typed, o.Own(o.Node.Decode(typed))
}
