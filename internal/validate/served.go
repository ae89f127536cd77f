package validate

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
)

// served refuses a slip in a built-in kind's name or apiVersion, and a version that no supported server has.
func served(o *object.Object) diag.List {
	if o.GoType() != nil {
		return nil
	}
	// A custom resource may share a built-in kind's name, but its group has a dot and is its own.
	isBuiltIn := func(known object.GroupKind) bool {
		return known.Info().Types != nil && (!strings.Contains(o.Group, ".") || levenshtein.ComputeDistance(o.Group, known.Group) <= 1)
	}
	version := o.Node.Str("apiVersion")
	if known := object.KindNamed(o.Kind); isBuiltIn(known) {
		return o.Errorf("apiVersion", "Kubernetes does not serve %s as %s; use %s", o.Kind, version, known.Info().APIVersion())
	}
	if nearest := diag.Nearest(o.Kind, object.KindNames()); nearest != o.Kind && isBuiltIn(object.KindNamed(nearest)) {
		return o.Errorf("kind", "%s has no such kind; did you mean %s?", version, nearest)
	}
	return nil
}
