package kube

import (
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
)

// Typed is an object as its k8s.io/api struct.
type Typed = metav1.Object

// FromTyped wraps a struct of kind gk, which need not have its apiVersion and kind set.
func FromTyped(gk kinds.GroupKind, typed Typed) *Object {
	n := yamltree.Encode(typed)
	n.Set("apiVersion", yamltree.NewString(gk.Facts().APIVersion()))
	n.Set("kind", yamltree.NewString(gk.Kind))
	return New(n)
}

// GoType returns the object's k8s.io/api type, or nil.
func (o *Object) GoType() reflect.Type {
	return o.Facts.Types[strings.TrimPrefix(o.Node.Str("apiVersion"), "/")]
}

// Typed returns the object as a struct, or nil where render has no type for it. Unknown fields are warnings.
func (o *Object) Typed() (Typed, diag.List) {
	t := o.GoType()
	if t == nil {
		return nil, nil
	}
	typed := reflect.New(t).Interface().(Typed)
	return typed, o.AddLocations(o.Node.Decode(typed))
}
