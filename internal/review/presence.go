package review

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
)

func (c comparison) judgeCreation(change *Change, o *kube.Object) {
	from, exists := templateSize(c.before, o)
	if !exists {
		change.judge(Create, Reason{Presence, "new"})
		return
	}
	to := kube.ClaimSize(o.Node)
	growth := "storage " + from.String() + " -> " + to.String()
	adopted := because("the StatefulSet's existing claim is adopted and grown")
	if o.IsHeldFromFlux() {
		change.judge(Update, Reason{FieldChange, growth}, adopted, because("under Flux, only after render settle"))
	} else {
		change.judge(Update, Reason{ClaimGrowth, growth}, adopted)
	}
}

// templateSize finds the size at which a StatefulSet of one side makes this claim.
func templateSize(s *side, claim *kube.Object) (size resource.Quantity, found bool) {
	stem, ordinal, numbered := kube.CutOrdinal(claim.Name)
	if claim.GroupKind != kinds.Claim || !numbered {
		return size, false
	}
	for i, r := range stem {
		if r != '-' {
			continue
		}
		for _, set := range s.index[kube.ID{GroupKind: kinds.StatefulSet, Namespace: claim.Namespace, Name: stem[i+1:]}] {
			template := kube.ClaimNamed(set.ClaimTemplates(), stem[:i])
			_, most := s.scalers().Range(set)
			if template != nil && ordinal-set.FirstOrdinal() < most {
				return kube.ClaimSize(template), true
			}
		}
	}
	return size, false
}

func (c comparison) judgeDeletion(change *Change, p pair) {
	o := p.before
	opinion := c.askAppliers(p)
	if !opinion.Prunes {
		change.judge(Update, Reason{Presence, "no longer rendered, but protected from pruning, so it stays in the cluster"})
		size, isOfTemplate := templateSize(c.after, o)
		if isOfTemplate && size.Cmp(kube.ClaimSize(o.Node)) < 0 {
			change.warn(grownClaims, grownClaimsAdvice)
		}
		return
	}
	change.judge(Delete, Reason{Presence, "no longer rendered"})
	if len(o.ClaimTemplates()) > 0 && !o.DeletesClaimsWhenDeleted() {
		change.judge(Delete, because("its claims are kept"))
	}
	for _, note := range opinion.Notes {
		change.judge(Delete, because(note))
	}
	judgeDestruction(change, o)
	change.Hazards = append(change.Hazards, opinion.Hazards...)
}

// judgeDestruction judges the deletion of the live object o, whether or not another takes its place.
func judgeDestruction(change *Change, o *kube.Object) {
	lost := o.Facts.DataLost
	if o.DeletesClaimsWhenDeleted() {
		lost = "its retention policy deletes its claims with it"
	}
	if lost != "" {
		change.judge(DataLoss, because(lost))
		change.warn(deletedData, "This %s is deleted, and Git cannot bring back what it held.", o.Kind)
	}
}
