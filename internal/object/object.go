// Package object is a Kubernetes object on its way through the pipeline, generated or not.
package object

import (
	"cmp"
	"strings"

	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// ID is an object's identity in a cluster.
type ID struct {
	GroupKind
	Namespace, Name string
}

// WithKey returns the identity of that kind for a key of the form NAMESPACE/NAME, or a name alone.
func (gk GroupKind) WithKey(key string) ID {
	namespace, name, found := strings.Cut(key, "/")
	if !found {
		return ID{GroupKind: gk, Name: key}
	}
	return ID{GroupKind: gk, Namespace: namespace, Name: name}
}

// Key gives NAMESPACE/NAME, or the name alone.
func (id ID) Key() string {
	if id.Namespace == "" {
		return id.Name
	}
	return id.Namespace + "/" + id.Name
}

func (id ID) String() string { return id.Kind + " " + id.Key() }

// Compare orders identities by kind, namespace and name.
func (id ID) Compare(other ID) int {
	if id.GroupKind != other.GroupKind {
		return cmp.Or(strings.Compare(id.Kind, other.Kind), strings.Compare(id.Group, other.Group))
	}
	return cmp.Or(strings.Compare(id.Namespace, other.Namespace), strings.Compare(id.Name, other.Name))
}

// Object is one manifest.
type Object struct {
	ID
	Info *KindInfo
	Node *tree.Node

	// File is where the object was read.
	File string
	// Sources are the documents that kustomize made the object from, the last patch first.
	Sources []Source
	// Past is what kustomize remembers of the object.
	Past Past
	// Owner is the Workload that generated the object, or nil.
	Owner *Object
	// OrderedAs is the run-level file name that the object keeps, if its input had one, and Position its place there.
	OrderedAs string
	Position  int
	// ReplaceWhileArmed is the Workload's argoReplace.
	ReplaceWhileArmed bool

	// Level, Wave, Step and Component are set by package order.
	// Wave is Argo CD's sync wave. It may lie outside the range of levels, and Level is then the nearest.
	Level, Wave int
	Step        Step
	Component   string

	// ValidAs is the fingerprint that Node had when it passed validation, or zero.
	ValidAs uint64
}

// Source is a document in a file.
type Source struct {
	File string
	Node *tree.Node
}

// New wraps a manifest that has an apiVersion, a kind and a name.
func New(n *tree.Node) *Object {
	o := &Object{Node: n}
	o.ReadIdentity()
	return o
}

// ReadIdentity sets ID and Info from Node.
func (o *Object) ReadIdentity() {
	group, _, versioned := strings.Cut(o.Node.Str("apiVersion"), "/")
	if !versioned {
		group = ""
	}
	o.ID = ID{GroupKind{group, o.Node.Str("kind")}, o.Node.Str("metadata", "namespace"), o.Node.Str("metadata", "name")}
	if o.Name == "" {
		o.Name = o.Node.Str("metadata", "generateName")
	}
	o.Info = o.GroupKind.Info()
	if o.Info.ClusterScoped {
		o.Namespace = ""
	}
}

// Annotations returns the object's annotations as nodes.
func (o *Object) Annotations() []*tree.Node { return o.Node.Items("metadata", "annotations") }

// Annotation returns one annotation's value, or "".
func (o *Object) Annotation(key string) string { return o.Node.Str("metadata", "annotations", key) }

// Annotate sets an annotation, except on a SOPS document, whose MAC that would break.
func (o *Object) Annotate(key, value string) {
	if !o.IsSOPS() {
		o.Node.Ensure("metadata", "annotations").Set(key, tree.NewString(value))
	}
}

// AnnotateIfUnset sets an annotation that the user has not set.
func (o *Object) AnnotateIfUnset(key, value string) {
	if o.Annotation(key) == "" {
		o.Annotate(key, value)
	}
}

// Unannotate removes an annotation.
func (o *Object) Unannotate(key string) {
	if !o.IsSOPS() {
		o.Node.Delete("metadata", "annotations", key)
	}
}

// IsSOPS reports whether SOPS has encrypted the document.
func (o *Object) IsSOPS() bool { return o.Node.Get("sops", "mac") != nil }

// IsStub reports whether the object only tells the CVO to delete its namesake.
func (o *Object) IsStub() bool { return o.Annotation(api.CVODelete) == "true" }

// IsLocal reports whether kustomize will drop the object from its output.
func (o *Object) IsLocal() bool {
	value := o.Annotation(api.LocalConfig)
	return value != "" && value != "false"
}

// IsArmed reports whether the object is marked for recreation.
func (o *Object) IsArmed() bool { return o.Annotation(api.ReplaceForce) != "" }

// PodTemplate returns the node that has the pod's metadata and spec, or nil.
func (o *Object) PodTemplate() *tree.Node {
	if o.Info.PodPath == nil {
		return nil
	}
	return o.Node.Get(o.Info.PodPath...)
}

// Replicas returns spec.replicas, which defaults to one.
func (o *Object) Replicas() int { return o.Node.Int(1, "spec", "replicas") }

// Defines returns the kind that a CRD defines, or the zero value.
func (o *Object) Defines() GroupKind {
	if o.GroupKind != CRD {
		return GroupKind{}
	}
	return GroupKind{o.Node.Str("spec", "group"), o.Node.Str("spec", "names", "kind")}
}
