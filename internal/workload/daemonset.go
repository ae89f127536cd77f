package workload

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (b *builder) daemonSet(meta metav1.ObjectMeta, template corev1.PodTemplateSpec) *kube.Object {
	spec := appsv1.DaemonSetSpec{
		Selector:             b.selector(api.DaemonSet),
		Template:             template,
		MinReadySeconds:      b.spec.MinReadySeconds,
		RevisionHistoryLimit: b.spec.RevisionHistoryLimit,
	}
	strategy, rolling := b.updateStrategy()
	spec.UpdateStrategy.Type = appsv1.DaemonSetUpdateStrategyType(strategy)
	if rolling != nil {
		surge := cmp.Or(rolling.MaxSurge, new(intstr.IntOrString))
		unavailable := intstr.FromInt32(1)
		if surge.String() != "0" && surge.String() != "0%" {
			unavailable = intstr.FromInt32(0) // the server allows only one of the two
		}
		spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateDaemonSet{
			MaxSurge:       surge,
			MaxUnavailable: cmp.Or(rolling.MaxUnavailable, &unavailable),
		}
		if rolling.Partition != nil && b.spec.Type == api.DaemonSet {
			b.errorf("spec.updateStrategy.rollingUpdate.partition", "is for a StatefulSet; remove it")
		}
	}
	return b.add(kinds.DaemonSet, &appsv1.DaemonSet{ObjectMeta: meta, Spec: spec})
}
