package lock

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/object"
)

// Settle records that the cluster has applied as the StatefulSet called key.
// Claims outlive their template, so what is known about them carries over.
func (l *Lock) Settle(key string, applied *object.Object) *Entry {
	old, e := l.StatefulSets[key], NewEntry(applied)
	if l.StatefulSets[key] = e; old == nil {
		return e
	}
	for _, template := range e.Templates() {
		name := object.ClaimName(template)
		before, was, claim := object.ClaimNamed(old.Templates(), name), old.Claims[name], e.Claims[name]
		if before == nil {
			continue
		}
		changes := meaning.Compare("spec", before.Get("spec"), template.Get("spec"))
		if len(changes) == 0 && was.GrownTo != nil && (claim.GrownTo == nil || claim.GrownTo.Cmp(*was.GrownTo) < 0) {
			claim.GrownTo, claim.Growing = was.GrownTo, true // the growth has not reached the cluster yet
		}
		claim.Mixed = was.Mixed || slices.ContainsFunc(changes, func(c meaning.Change) bool { return !c.Under("spec.resources") })
		largest := Largest(object.ClaimSize(before), was.Largest, was.GrownTo)
		if largest.Cmp(Largest(object.ClaimSize(template), claim.GrownTo)) > 0 {
			claim.Largest = &largest
		}
		if claim != (Claim{}) {
			e.Claims[name] = claim
		}
	}
	return e
}

// Largest returns the largest of some sizes.
func Largest(size resource.Quantity, others ...*resource.Quantity) resource.Quantity {
	for _, other := range others {
		if other != nil && other.Cmp(size) > 0 {
			size = *other
		}
	}
	return size
}
