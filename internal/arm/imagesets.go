package arm

import (
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/imageset"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	"render.gitops.dev/render/pkg/hash"
)

// CompareImageSets refuses an edit to a set that the lock has as immutable.
func (r Run) CompareImageSets(sets []imageset.Set) (problems diag.List) {
	for _, set := range sets {
		digest, _ := hash.Content(tree.Encode(&set.ImageSetSpec)) // a node always has a digest
		key := set.Source.Key()
		switch locked, ok := r.Lock.ImageSets[key]; {
		case set.Source.GroupKind != object.ImageSet:
		case ok && locked != digest.String():
			problems = append(problems, set.Source.Errorf("spec",
				"is immutable, and differs from the lock; undo the edit and add a set with a new name, or run render settle --forget ImageSet/%s PATH", key)...)
		case !ok && set.Immutable && r.Record:
			r.Lock.ImageSets[key] = digest.String()
		case !ok && set.Immutable:
			problems = append(problems, set.Source.Warnf("spec.immutable", "has no effect until the set is in the lock; run render settle PATH")...)
		}
	}
	return problems
}
