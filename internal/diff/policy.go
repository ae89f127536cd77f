package diff

import (
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// judgePolicy stops a change after which a StatefulSet could be recreated while the cluster has whenDeleted: Delete.
// before is nil for a new StatefulSet.
func (c comparison) judgePolicy(change *Change, before, after *object.Object) {
	if after.GroupKind != object.StatefulSet {
		return
	}
	entry := c.after.entry(after)
	wasDelete := before != nil && before.DeletesClaims("whenDeleted")
	if wasDelete && c.before.HasLockFile && entry != nil && !entry.DeletesClaims {
		change.judge(DataLoss, "drops whenDeleted: Delete and the lock's record of it together, so a change "+
			"that arms it before this has synced would delete its claims")
		change.warn("policy-forgotten", "Keep the lock as it was, sync, and only then run render settle. "+
			"After a git revert, restore the lock from the base.")
	}
	if !after.IsArmed() || after.Annotation(api.StorageChangeMode) == string(api.Discard) {
		return
	}
	// The first release's output leaves the policy to whatever the cluster has.
	leftOpen := before != nil && len(before.ClaimTemplates()) > 0 && before.Annotation(api.ContentHash) != "" &&
		!before.IsArmed() && before.Node.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == nil
	if leftOpen || (entry != nil && entry.HasPolicyFrom(lock.FromOutput)) {
		change.judge(DataLoss, "is armed, but the cluster is not known to have whenDeleted: Retain; "+
			"if another tool has set Delete, its claims go with it")
		change.warn("policy-unknown", "Ship it unarmed first, sync and run render settle; or run render settle --from.")
	}
}

func (s *side) entry(o *object.Object) *lock.Entry {
	if s.Lock == nil {
		return nil
	}
	return s.Lock.StatefulSets[o.Key()]
}
