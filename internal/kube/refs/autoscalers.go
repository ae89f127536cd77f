package refs

import (
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
)

// Autoscalers maps a workload to the autoscaler that owns its replicas.
type Autoscalers map[*kube.Object]*kube.Object

// Autoscalers finds the autoscalers among objects, and their targets.
func (g *Graph) Autoscalers(objects []*kube.Object) Autoscalers {
	scalers := Autoscalers{}
	for _, o := range objects {
		if o.GroupKind != kinds.Autoscaler {
			continue
		}
		for _, ref := range Of(o) {
			for _, target := range g.Find(ref.Target) {
				scalers[target] = o
			}
		}
	}
	return scalers
}

// Range returns the fewest and the most replicas that a workload runs.
func (a Autoscalers) Range(o *kube.Object) (fewest, most int) {
	if scaler := a[o]; scaler != nil {
		return scaler.Node.Int(1, "spec", "minReplicas"), scaler.Node.Int(1, "spec", "maxReplicas")
	}
	return o.Replicas(), o.Replicas()
}
