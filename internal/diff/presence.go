package diff

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (c comparison) created(change *Change, o *object.Object) {
	from, exists := templateSize(c.before, o)
	if !exists {
		change.judge(Create, "new")
		c.judgePolicy(change, nil, o)
		return
	}
	to := object.ClaimSize(o.Node)
	change.judge(Update, "storage "+from.String()+" -> "+to.String(), "the StatefulSet's existing claim is adopted and grown")
	if isHeld(o) {
		change.judge(Update, "under Flux, only after render settle")
	}
	change.growsUnderFlux = !isHeld(o)
}

func isHeld(claim *object.Object) bool { return claim.Annotation(api.HeldFromFlux) != "" }

const grownClaimsAdvice = "A claim that has grown keeps its size, and the lock may no longer know it. " +
	"Run render settle --from with the cluster's claims before the next resize."

// templateSize finds the size at which a StatefulSet of one side makes this claim.
func templateSize(s *side, claim *object.Object) (size resource.Quantity, found bool) {
	stem, ordinal, numbered := object.CutOrdinal(claim.Name)
	if claim.GroupKind != object.Claim || !numbered {
		return size, false
	}
	for i, r := range stem {
		if r != '-' {
			continue
		}
		for _, set := range s.index[object.ID{GroupKind: object.StatefulSet, Namespace: claim.Namespace, Name: stem[i+1:]}] {
			template := object.ClaimNamed(set.ClaimTemplates(), stem[:i])
			_, most := s.scalers().Range(set)
			if template != nil && ordinal-set.FirstOrdinal() < most {
				return object.ClaimSize(template), true
			}
		}
	}
	return size, false
}

var lostWith = map[object.GroupKind]string{
	object.Namespace:   "everything in the namespace goes with it, claims included",
	object.CRD:         "every object of its kind goes with it",
	object.Claim:       "its volume, and the data on it, may go with it",
	object.Volume:      "the data on it may go with it",
	object.StatefulSet: "its retention policy deletes its claims with it",
}

// destroy judges the deletion of the live object o, whether or not another takes its place.
func destroy(change *Change, o *object.Object) {
	if o.Info.HoldsData || o.TakesClaimsAlong() {
		change.judge(DataLoss, lostWith[o.GroupKind])
		change.warn("deleted-data", "This %s is deleted, and Git cannot bring back what it held.", o.Kind)
	}
}

func keptByFlux(o *object.Object) bool {
	return strings.EqualFold(o.Annotation(api.FluxPrune), "disabled")
}

func (c comparison) deleted(change *Change, o *object.Object) {
	if keptByFlux(o) && (c.before.ByLevel || o.HasSyncOption("Prune=false")) {
		change.judge(Update, "no longer rendered, but protected from pruning, so it stays in the cluster")
		size, isOfTemplate := templateSize(c.after, o)
		if isOfTemplate && size.Cmp(object.ClaimSize(o.Node)) < 0 {
			change.warn("grown-claims", grownClaimsAdvice)
		}
		return
	}
	change.judge(Delete, "no longer rendered")
	if len(o.ClaimTemplates()) > 0 && !o.TakesClaimsAlong() {
		change.judge(Delete, "its claims are kept")
	}
	if c.after.ByLevel && !slices.ContainsFunc(c.after.Objects, func(other *object.Object) bool { return other.Step == o.Step }) {
		change.judge(Delete, "its level is now empty, so Flux may leave it behind; delete it by hand")
	}
	destroy(change, o)
	c.warnOfTypeChange(change, o)
}
