package layout

import (
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
)

// withoutOtherHooks leaves out the hooks for tests, rollbacks and deletions.
// Flux and the CVO know no hooks, and would run them at the install.
func withoutOtherHooks(objects []*object.Object) (kept []*object.Object, problems diag.List) {
	for _, o := range objects {
		if o.Phase() == object.Never {
			problems = append(problems, o.Warnf("", "is left out: it is a hook for neither an install nor an upgrade, "+
				"and this layout's applier would run it at once")...)
			continue
		}
		kept = append(kept, o)
	}
	return kept, problems
}

// withoutHookTwins keeps one of the objects that share an identity because some are hooks, as a directory must.
// That is the ordinary one, which Helm leaves in the cluster, or else the hook that runs first.
func withoutHookTwins(objects []*object.Object) []*object.Object {
	if !slices.ContainsFunc(objects, (*object.Object).IsHook) {
		return objects
	}
	index := object.NewIndex(objects)
	return slices.DeleteFunc(slices.Clone(objects), func(o *object.Object) bool {
		return slices.ContainsFunc(index[o.ID], func(twin *object.Object) bool {
			return o.IsHookTwinOf(twin) && outlasts(twin, o)
		})
	})
}

func outlasts(a, b *object.Object) bool {
	if a.IsHook() != b.IsHook() {
		return b.IsHook()
	}
	if a.Phase() != b.Phase() {
		return a.Phase() < b.Phase()
	}
	return object.CompareCopies(a, b) < 0
}
