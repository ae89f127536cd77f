package review

import (
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/statefulset/lock"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// judgeLockedPolicy looks at a Delete policy that leaves the lock, even if the StatefulSet itself is unchanged.
// If the cluster still has it, the next change that arms would delete the claims.
func (c comparison) judgeLockedPolicy(change *Change, p pair) {
	old := c.before.entry(p.before)
	entry := c.after.entry(p.after)
	if old == nil || entry == nil || !c.before.hadLockFile || !old.DeletesClaims || entry.DeletesClaims {
		return
	}
	switch {
	case p.before.DeletesClaims("whenDeleted"):
		change.judge(DataLoss, because("drops whenDeleted: Delete and the lock's record of it together, so a change "+
			"that arms it before this has synced would delete its claims"))
	case old.PolicyFrom == lock.Foreign && entry.PolicyFrom != lock.FromCluster:
		change.judge(DataLoss, because("drops the lock's record of a whenDeleted: Delete that the cluster was seen "+
			"to have, without another look at the cluster"))
	default:
		change.judge(Update, because("the lock no longer records whenDeleted: Delete; "+
			"merge this only once the cluster has Retain"))
		return
	}
	change.warn(policyForgotten, "Keep the lock as it was, sync, and only then run render settle. "+
		"After a git revert, restore the lock from the base.")
}

// judgePolicyWhileArmed stops a StatefulSet from being recreated while another tool's Delete policy may still be live.
func (c comparison) judgePolicyWhileArmed(change *Change, p pair) {
	if p.after == nil || p.after.GroupKind != kinds.StatefulSet || !p.after.IsArmed() {
		return
	}
	if p.after.StorageChange() == api.Discard || !c.isPolicyInDoubt(p) {
		return
	}
	change.judge(DataLoss, because("is armed, but the cluster is not known to have whenDeleted: Retain; "+
		"if another tool has set Delete, its claims go with it"))
	change.warn(policyUnknown,
		"Run render settle --from. Or ship it unarmed first, sync, and settle in a change of its own.")
}

func (c comparison) isPolicyInDoubt(p pair) bool {
	old := c.before.entry(p.before)
	entry := c.after.entry(p.after)
	if entry != nil && entry.PolicyFrom == lock.FromCluster {
		return false
	}
	// A plain settle in the very change that arms may only have been meant to start a lock.
	isNewlySettled := entry != nil && entry.MayBeAdopted() && (old == nil || old.IsPolicyInDoubt())
	if isNewlySettled || (entry != nil && entry.IsPolicyInDoubt()) {
		return true
	}
	// The first release's output leaves the policy to whatever the cluster has.
	wasRendered := p.before != nil && p.before.Annotation(api.ContentHash) != "" && !p.before.IsArmed()
	return wasRendered && len(p.before.ClaimTemplates()) > 0 &&
		p.before.Node.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == nil
}
