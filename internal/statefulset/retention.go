package statefulset

import (
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/statefulset/lock"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

const policyField = "spec.persistentVolumeClaimRetentionPolicy.whenDeleted"

func (s *statefulSet) refusePolicy(format string, args ...any) {
	s.problems = append(s.problems, s.Errorf(policyField, format, args...).WithCode(diag.UnsafePolicy)...)
}

// deleteClaimsWithIt sets the policy that discard needs.
func (s *statefulSet) deleteClaimsWithIt() {
	policy := s.Node.Ensure("spec", "persistentVolumeClaimRetentionPolicy")
	if policy.Str("whenDeleted") == "Retain" {
		warning := s.Warnf(policyField, "is Retain, but storageChange: discard sets it to Delete")
		s.problems = append(s.problems, warning.WithCode(diag.UnsafePolicy)...)
	}
	policy.Set("whenDeleted", yamltree.NewString("Delete"))
}

// recordDeletePolicy makes sure that the lock knows of a Delete policy before the cluster has it.
func (s *statefulSet) recordDeletePolicy() {
	switch {
	case !s.DeletesClaims("whenDeleted") || s.entry.DeletesClaims:
	case s.tracker.Record:
		s.entry.DeletesClaims = true
	default:
		s.refusePolicy("is Delete, but the lock has Retain, so a later change could be armed and destroy the claims. " +
			"Record it first: run render build PATH -o DIR (any scratch DIR will do), and commit the lock")
	}
}

// spellOutPolicy writes Retain where the manifest says nothing,
// so that a sync undoes a Delete that another tool has set.
func (s *statefulSet) spellOutPolicy() {
	if len(s.ClaimTemplates()) == 0 {
		return
	}
	policy := s.Node.Ensure("spec", "persistentVolumeClaimRetentionPolicy")
	for _, when := range []string{"whenDeleted", "whenScaled"} {
		if policy.Str(when) == "" {
			policy.Set(when, yamltree.NewString("Retain"))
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

// refuseUnsafeRecreate refuses to arm a StatefulSet whose deletion could delete its claims.
// Both appliers delete with cascade.
func (s *statefulSet) refuseUnsafeRecreate(reason string) {
	hasClaims := s.entry.MayHaveClaims() || len(s.ClaimTemplates()) > 0
	if s.mode == api.Discard || !hasClaims {
		return
	}
	switch {
	case s.entry.PolicyFrom == lock.Foreign:
		s.refusePolicy("recreating it (%s) would destroy its claims, since the cluster was seen to have Delete. "+
			"Undo that change, sync, and run %s; then make it again. %s", reason, askTheCluster, orDiscard)
	case s.entry.DeletesClaims:
		s.refusePolicy("recreating it (%s) would destroy its claims, since the cluster has Delete. "+
			"Undo that change; set Retain, sync and run render settle; then make it again. %s", reason, orDiscard)
	case s.DeletesClaims("whenDeleted"):
		s.refusePolicy("is Delete, so while it is armed (%s) any failed sync would destroy its claims. "+
			"Keep Retain until after render settle. %s", reason, orDiscard)
	case s.entry.HasPolicyFrom(lock.Assumed):
		s.refusePolicy("is only assumed to be Retain in the cluster. If another tool has set Delete, "+
			"recreating it (%s) would destroy its claims. Run %s. Or undo that change, sync, run render settle, "+
			"and make it again", reason, askTheCluster)
	}
}
