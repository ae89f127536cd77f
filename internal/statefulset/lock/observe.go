package lock

import (
	"slices"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/yamltree"
)

// ObserveClaims replaces what the entry supposes about the claims of one template with what the cluster has.
// firstOrdinal is the number of the StatefulSet's first pod.
func (e *Entry) ObserveClaims(template *yamltree.Node, live []*kube.Object, firstOrdinal int) {
	size := kube.ClaimSize(template)
	if len(live) == 0 || size.Sign() == 0 {
		return
	}
	name := kube.ClaimName(template)
	was := e.Claims[name]
	claim := Claim{Mixed: was.Mixed, Abandoned: was.Abandoned}
	smallest := kube.ClaimSize(live[0].Node)
	largest := smallest
	for _, o := range live {
		own := kube.ClaimSize(o.Node)
		largest = Largest(largest, &own)
		if own.Cmp(smallest) < 0 {
			smallest = own
		}
		if own.Cmp(size) < 0 {
			_, ordinal, _ := kube.CutOrdinal(o.Name)
			claim.Lagging = true
			claim.Count = max(claim.Count, int32(ordinal-firstOrdinal+1))
		}
		claim.Mixed = claim.Mixed || !isMadeFrom(o.Node, template)
	}
	switch {
	case largest.Cmp(size) <= 0:
	case was.GrownTo == nil:
		claim.Largest = &largest
	case largest.Cmp(*was.GrownTo) > 0:
		claim.GrownTo = was.GrownTo
		claim.Largest = &largest
	default:
		// A growth past this size was recorded but never shipped, if there was one.
		claim.GrownTo = &largest
		claim.Growing = smallest.Cmp(largest) < 0
	}
	e.SetClaim(name, claim)
}

// isMadeFrom reports whether a live claim has the class and access modes of a template.
func isMadeFrom(claim, template *yamltree.Node) bool {
	class := template.Get("spec", "storageClassName")
	if class != nil && !class.HasVariable() && class.Text != claim.Str("spec", "storageClassName") {
		return false
	}
	return slices.EqualFunc(claim.Items("spec", "accessModes"), template.Items("spec", "accessModes"), yamltree.Equal)
}
