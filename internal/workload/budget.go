package workload

import (
	"cmp"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"render.gitops.dev/render/internal/kube/kinds"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (b *builder) budget() {
	given := ptr.Deref(b.spec.Budget, api.Budget{})
	if fewest, _ := b.replicaRange(); !b.scales() || !enabled(given.Enabled) || (b.spec.Budget == nil && fewest <= 1) {
		return
	}
	if given.MinAvailable == nil && given.MaxUnavailable == nil {
		given.MaxUnavailable = new(intstr.FromInt32(1))
	}
	b.add(kinds.Budget,
		&policyv1.PodDisruptionBudget{ObjectMeta: b.objectMeta(b.name(), nil, nil), Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   b.selector(b.spec.Type),
			MinAvailable:               given.MinAvailable,
			MaxUnavailable:             given.MaxUnavailable,
			UnhealthyPodEvictionPolicy: cmp.Or(given.UnhealthyPodEvictionPolicy, new(policyv1.AlwaysAllow)),
		}})
}

// scales is false where replicas is there only for the old type of a handover.
func (b *builder) scales() bool {
	return b.spec.Type == api.Deployment || b.spec.Type == api.StatefulSet
}
