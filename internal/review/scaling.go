package review

import (
	"fmt"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/kube/refs"
)

func dropsReplicas(before, after *kube.Object) bool {
	return before.Node.Get("spec", "replicas") != nil && after.Node.Get("spec", "replicas") == nil
}

// ordinals is the range of a StatefulSet's pods.
type ordinals struct{ first, count int }

// shared returns how many pods are in both ranges.
func (a ordinals) shared(b ordinals) int {
	return max(0, min(a.first+a.count, b.first+b.count)-max(a.first, b.first))
}

// judgeScaling finds the data that pods lose through a change to a StatefulSet's range of pods, or to its autoscaler.
func (c comparison) judgeScaling(change *Change, p pair) {
	id := p.after.ID
	if p.after.GroupKind == kinds.Autoscaler {
		for _, ref := range refs.Of(p.after) {
			id = ref.Target
		}
	}
	if c.before.index[id] == nil || c.after.index[id] == nil {
		return
	}
	before := c.before.index[id][0]
	after := c.after.index[id][0]
	if len(after.ClaimTemplates()) == 0 {
		return
	}
	fewest, _ := c.before.scalers().Range(before)
	_, most := c.after.scalers().Range(after)
	if dropsReplicas(before, after) {
		most = 1
	}
	running := ordinals{before.FirstOrdinal(), fewest}
	allowed := ordinals{after.FirstOrdinal(), most}
	staying := running.shared(allowed)
	switch {
	case staying == running.count:
	case after.DeletesClaims("whenScaled"):
		const text = "whenScaled: Delete removes the claims of %d of the replicas"
		change.judge(DataLoss, because(fmt.Sprintf(text, running.count-staying)))
	case staying < allowed.count:
		change.judge(DataLoss, because("pods with other ordinals, and so with other claims, take the place of running ones"))
		change.warn(emptyVolume, emptyVolumeAdvice)
	}
}
