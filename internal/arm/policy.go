package arm

import (
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// spellOutPolicy writes Retain where the manifest says nothing, so that a sync undoes a Delete that another tool has set.
func (s *statefulSet) spellOutPolicy() {
	if len(s.ClaimTemplates()) == 0 {
		return
	}
	policy := s.Node.Ensure("spec", "persistentVolumeClaimRetentionPolicy")
	for _, when := range []string{"whenDeleted", "whenScaled"} {
		if policy.Str(when) == "" {
			policy.Set(when, tree.NewString("Retain"))
		}
	}
}

// notePolicyIsSpelledOut records that this output states the policy.
// A Workload with a selector of its own takes over a running StatefulSet, so for that one only a settle counts.
func (s *statefulSet) notePolicyIsSpelledOut() {
	if s.Owner == nil && s.entry.PolicyFrom == lock.Assumed {
		s.entry.NotePolicy(lock.FromOutput)
	}
}

const (
	askTheCluster = "kubectl get statefulsets,pvc -A -o yaml | render settle PATH --from -"
	orDiscard     = "If the data is disposable, set storageChange: discard"
)

// checkPolicy refuses to force a StatefulSet that takes its claims along. Both appliers delete with cascade.
func (s *statefulSet) checkPolicy(reason string) {
	hasClaims := s.entry.MayHaveClaims() || len(s.ClaimTemplates()) > 0
	if s.mode == api.Discard || !hasClaims {
		return
	}
	switch {
	case s.entry.PolicyFrom == lock.Foreign:
		s.errorf(policyField, "recreating it (%s) would destroy its claims, since the cluster was seen to have Delete. "+
			"Undo that change, sync, and run %s; then make it again. %s", reason, askTheCluster, orDiscard)
	case s.entry.DeletesClaims:
		s.errorf(policyField, "recreating it (%s) would destroy its claims, since the cluster has Delete. "+
			"Undo that change; set Retain, sync and run render settle; then make it again. %s", reason, orDiscard)
	case s.DeletesClaims("whenDeleted"):
		s.errorf(policyField, "is Delete, so while it is armed (%s) any failed sync would destroy its claims. "+
			"Keep Retain until after render settle. %s", reason, orDiscard)
	case s.entry.HasPolicyFrom(lock.Assumed):
		s.errorf(policyField, "is only assumed to be Retain in the cluster. If another tool has set Delete, "+
			"recreating it (%s) would destroy its claims. Run %s. Or undo that change, sync, run render settle, "+
			"and make it again", reason, askTheCluster)
	}
}
