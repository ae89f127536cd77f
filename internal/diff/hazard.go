package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (c comparison) warnOfTypeChange(change *Change, old *object.Object) {
	for _, gk := range []object.GroupKind{object.Deployment, object.StatefulSet, object.DaemonSet} {
		if id := (object.ID{GroupKind: gk, Namespace: old.Namespace, Name: old.Name}); old.Info.Rolls && c.after.index[id] != nil && c.before.index[id] == nil {
			change.warn("type-change", "Flux deletes this %s before the new %s is ready. Set handoverFrom: %[1]s for one commit.", old.Kind, gk.Kind)
		}
	}
}

func (c comparison) warnOfHazards(change *Change, p pair, all, frozen []meaning.Change) {
	touches := func(path string) bool {
		return slices.ContainsFunc(all, func(c meaning.Change) bool { return c.Under(path) })
	}
	switch {
	case p.after.GroupKind == object.Service && touches("spec.selector") && c.serves(p.before) && !c.serves(p.after):
		change.warn("selector", "The new selector matches no running pod, so the Service has no endpoints until new pods are ready. Ship the pods' labels first.")
	case p.after.GroupKind == object.Service && touches("spec.ports") && c.losesTargetPort(p):
		change.warn("target-port", "The running pods lack the new targetPort, so the port has no endpoints until new pods "+
			"are ready. Ship the pods' port first.")
	case p.after.GroupKind == object.Service && p.before.Node.Str("spec", "clusterIP") == "None" && p.after.Node.Get("spec", "clusterIP") == nil && len(frozen) == 0:
		change.warn("still-headless", "The server accepts this, but the Service stays headless until it is deleted and made again.")
	case p.after.Info.Rolls && p.before.Replicas() > 1 && dropsReplicas(p.before, p.after):
		then := ""
		if c.after.scalers()[p.after] != nil {
			then = " until the autoscaler raises it again"
		}
		change.warn("replicas-dropped", "Without replicas, it drops from %d pods to one%s.", p.before.Replicas(), then)
	}
	if key := map[object.GroupKind]string{object.Deployment: "strategy", object.StatefulSet: "updateStrategy"}[p.after.GroupKind]; key != "" {
		rolls := func(o *object.Object) bool {
			return cmp.Or(o.Node.Str("spec", key, "type"), "RollingUpdate") == "RollingUpdate"
		}
		if rolls(p.before) && !rolls(p.after) && p.before.Node.Get("spec", key, "rollingUpdate") == nil {
			change.warn("strategy", "Server-side apply refuses this, since the defaulted rollingUpdate stays. First ship the old strategy with rollingUpdate spelled out.")
		}
	}
	if p.after.GroupKind == object.Claim {
		change.growsUnderFlux = touches("spec.resources.requests.storage") && !isHeld(p.after)
		if change.Verdict == Rejected && touches("spec.resources.requests.storage") {
			change.warn("grown-claims", grownClaimsAdvice)
		}
	}
	if p.after.GroupKind == object.StatefulSet {
		c.warnOfStorage(change, p, frozen)
	}
}

func (c comparison) warnOfStorage(change *Change, p pair, frozen []meaning.Change) {
	if p.before.IsArmed() && p.after.IsArmed() {
		change.warn("still-armed", "It is still armed, so if the cluster refuses this edit the applier deletes it. Once it has been recreated, run render settle first.")
	}
	if change.Verdict == Rejected && p.after.Annotation(api.ContentHash) != "" {
		change.warn("early-settle", "It is not armed: render settle ran before this change shipped, or the lock has no entry. Restore the lock, and settle after the sync.")
	}
	resized := slices.ContainsFunc(frozen, func(c meaning.Change) bool { return strings.HasSuffix(c.Path, ".requests.storage") })
	if resized && change.Verdict == Recreate && !c.growsClaims(p.after) {
		change.warn("old-size", "Existing claims keep their old size; only new replicas get the new one. "+
			"Under storageChange: auto or expand, a larger size of the same class grows them.")
	}
	if change.Verdict >= Recreate && change.Verdict != Rejected && len(frozen) > 0 && c.after.scalers()[p.after] != nil {
		change.warn("autoscaled", "It comes back at its autoscaler's minReplicas, however many pods it had, "+
			"and scales up from there. Raise minReplicas first, or pick a quiet time.")
	}
	if slices.ContainsFunc(frozen, meaning.Change.RemovesClaimTemplate) && change.Verdict == Recreate {
		change.warn("unmounted-claims", "The claims of a removed or renamed template are kept, but no longer mounted: the pods start without that data.")
	}
	if p.before.TakesClaimsAlong() && !p.after.TakesClaimsAlong() && change.Verdict < Recreate {
		change.warn("policy-lag", "The cluster deletes its claims with it until this is synced. See that it is before any change that arms it.")
	}
}

// growsClaims reports whether the new side has the claims of a StatefulSet as objects of their own.
func (c comparison) growsClaims(set *object.Object) bool {
	return slices.ContainsFunc(set.ClaimTemplates(), func(template *tree.Node) bool {
		name := fmt.Sprintf("%s-%s-%d", object.ClaimName(template), set.Name, set.FirstOrdinal())
		return c.after.index[object.ID{GroupKind: object.Claim, Namespace: set.Namespace, Name: name}] != nil
	})
}

// warnOfGrowthWhileArmed covers a StatefulSet that a user forces. While render arms one, it holds claims back from Flux.
func warnOfGrowthWhileArmed(changes []Change) {
	grows := slices.ContainsFunc(changes, func(c Change) bool { return c.growsUnderFlux })
	for i := range changes {
		if c := &changes[i]; grows && c.Kind == object.StatefulSet.Kind && c.Verdict == Recreate {
			c.warn("growth-while-armed", "A claim grows in the same change. If that is refused, Flux deletes this StatefulSet and does not bring it back. Ship the two apart.")
		}
	}
}
