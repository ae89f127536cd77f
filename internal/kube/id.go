package kube

import (
	"cmp"
	"strings"

	"render.gitops.dev/render/internal/kube/kinds"
)

// ID is an object's identity in a cluster.
type ID struct {
	kinds.GroupKind
	Namespace, Name string
}

// ParseKey returns the identity of that kind for a key of the form NAMESPACE/NAME, or a name alone.
func ParseKey(kind kinds.GroupKind, key string) ID {
	namespace, name, found := strings.Cut(key, "/")
	if !found {
		return ID{GroupKind: kind, Name: key}
	}
	return ID{GroupKind: kind, Namespace: namespace, Name: name}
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
