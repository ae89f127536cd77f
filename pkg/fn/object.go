package fn

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
)

// ID is an object's identity in a cluster. Namespace is "" for a cluster-scoped kind.
type ID struct {
	Group, Kind, Namespace, Name string
}

// String gives "Kind namespace/name".
func (id ID) String() string {
	return kube.ID{GroupKind: kinds.GroupKind{Kind: id.Kind}, Namespace: id.Namespace, Name: id.Name}.String()
}

// Object is one rendered object.
type Object struct {
	ID
	// Level is the run level, from 0 to 99, and Component the part of the file name that follows it.
	Level     int
	Component string

	rendered *kube.Object
}

func objectsOf(rendered []*kube.Object) []*Object {
	all := make([]*Object, len(rendered))
	for i, o := range rendered {
		id := ID{Group: o.Group, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
		all[i] = &Object{ID: id, Level: o.Level, Component: o.Component, rendered: o}
	}
	return all
}

// Annotation returns one annotation's value, or "".
func (o *Object) Annotation(key string) string { return o.rendered.Annotation(key) }

// IsArmed reports whether the next sync deletes the object and creates it again.
func (o *Object) IsArmed() bool { return o.rendered.IsArmed() }

// Unstructured returns a copy of the manifest. Its numbers are int64 or float64, as client-go expects.
func (o *Object) Unstructured() *unstructured.Unstructured {
	manifest := new(unstructured.Unstructured)
	data, _ := json.Marshal(o.rendered.Node)    // a node always encodes
	_ = kjson.Unmarshal(data, &manifest.Object) // and a rendered one is a map
	return manifest
}
