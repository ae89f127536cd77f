package diff

import (
	"slices"
	"strconv"
	"strings"

	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (c comparison) created(change *Change, o *object.Object) {
	if from, ok := c.templateSize(o); ok {
		to := object.ClaimSize(o.Node)
		change.judge(Update, "storage "+from+" -> "+to.String(), "the StatefulSet's existing claim is adopted and grown")
		return
	}
	change.judge(Create, "new")
}

// templateSize finds the size at which a running StatefulSet has made this claim already.
func (c comparison) templateSize(claim *object.Object) (string, bool) {
	cut := strings.LastIndexByte(claim.Name, '-')
	ordinal, err := strconv.Atoi(claim.Name[cut+1:])
	if claim.GroupKind != object.Claim || cut < 0 || err != nil {
		return "", false
	}
	for i, r := range claim.Name[:cut] {
		if r != '-' {
			continue
		}
		for _, set := range c.before.index[object.ID{GroupKind: object.StatefulSet, Namespace: claim.Namespace, Name: claim.Name[i+1 : cut]}] {
			if template := object.ClaimNamed(set.ClaimTemplates(), claim.Name[:i]); template != nil && ordinal < set.Replicas() {
				size := object.ClaimSize(template)
				return size.String(), true
			}
		}
	}
	return "", false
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
		return
	}
	change.judge(Delete, "no longer rendered")
	if len(o.ClaimTemplates()) > 0 && !o.TakesClaimsAlong() {
		change.judge(Delete, "its claims are kept")
	}
	if c.after.ByLevel && !slices.ContainsFunc(c.after.Objects, func(other *object.Object) bool { return other.Level == o.Level }) {
		change.judge(Delete, "its level is now empty, so Flux may leave it behind; delete it by hand")
	}
	destroy(change, o)
	c.warnOfTypeChange(change, o)
}
