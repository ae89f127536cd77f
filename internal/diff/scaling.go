package diff

import (
	"fmt"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/refs"
)

func dropsReplicas(before, after *object.Object) bool {
	return before.Node.Get("spec", "replicas") != nil && after.Node.Get("spec", "replicas") == nil
}

// judgeScaling finds the claims that whenScaled: Delete takes, on a change to a StatefulSet or to its autoscaler.
func (c comparison) judgeScaling(change *Change, p pair) {
	id := p.after.ID
	if p.after.GroupKind == object.Autoscaler {
		for _, ref := range refs.Of(p.after) {
			id = ref.Target
		}
	}
	if c.before.index[id] == nil || c.after.index[id] == nil {
		return
	}
	before, after := c.before.index[id][0], c.after.index[id][0]
	if len(after.ClaimTemplates()) == 0 || !after.DeletesClaims("whenScaled") {
		return
	}
	running, _ := c.before.scalers().Range(before)
	_, allowed := c.after.scalers().Range(after)
	if dropsReplicas(before, after) {
		allowed = 1
	}
	from, to := before.Node.Int(0, "spec", "ordinals", "start"), after.Node.Int(0, "spec", "ordinals", "start")
	if lost := running - max(0, min(from+running, to+allowed)-max(from, to)); lost > 0 {
		change.judge(DataLoss, fmt.Sprintf("whenScaled: Delete removes the claims of %d of the replicas", lost))
	}
}
