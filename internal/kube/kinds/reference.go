package kinds

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"
)

// Use is how much a referrer depends on its target.
type Use uint8

const (
	// Names only has to follow the target through a rename.
	Names Use = iota
	// Needs also requires that the target exists first.
	Needs
	// Reads also restarts the pod when the target's data changes.
	Reads
)

// Reference is a field that holds another object's name.
type Reference struct {
	// Path leads to the map that has Field. A list on the way stands for each of its items.
	Path  []string
	Field string
	// To is the target's kind. Where it is zero, the map's own kind field names a known kind.
	To  GroupKind
	Use Use
	// KindMayVary says that the map's own kind field, if it has one, names another kind of To's group.
	KindMayVary bool
	// IgnoresRenames says that kustomize leaves the field as it is when the target is renamed.
	IgnoresRenames bool
}

// ReferenceAt returns a reference that only names its target, from the path of a kustomize field spec.
func ReferenceAt(path string, to GroupKind) Reference {
	return reference(strings.ReplaceAll(path, "[]", ""), to, Names)
}

func reference(path string, to GroupKind, use Use) Reference {
	keys := utils.PathSplitter(path, "/")
	last := len(keys) - 1
	return Reference{Path: keys[:last], Field: keys[last], To: to, Use: use}
}

// prerequisite returns a reference that only orders its target first.
func prerequisite(path string, to GroupKind) Reference {
	r := reference(path, to, Needs)
	r.IgnoresRenames = true
	return r
}

// anyKind stands for the kind that the reference itself names.
var anyKind GroupKind
