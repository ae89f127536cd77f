package workload

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (b *builder) statefulSet(meta metav1.ObjectMeta, template corev1.PodTemplateSpec) *kube.Object {
	spec := appsv1.StatefulSetSpec{
		Replicas:                             b.replicas(api.StatefulSet),
		Selector:                             b.selector(api.StatefulSet),
		Template:                             template,
		ServiceName:                          cmp.Or(b.spec.ServiceName, b.name(headless)),
		PodManagementPolicy:                  b.spec.PodManagementPolicy,
		MinReadySeconds:                      b.spec.MinReadySeconds,
		RevisionHistoryLimit:                 b.spec.RevisionHistoryLimit,
		PersistentVolumeClaimRetentionPolicy: b.spec.PersistentVolumeClaimRetentionPolicy,
	}
	strategy, rolling := b.updateStrategy()
	spec.UpdateStrategy.Type = appsv1.StatefulSetUpdateStrategyType(strategy)
	if rolling != nil {
		spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{
			Partition: cmp.Or(rolling.Partition, new(int32)), MaxUnavailable: rolling.MaxUnavailable,
		}
		if rolling.MaxSurge != nil && b.spec.Type == api.StatefulSet {
			b.errorf("spec.updateStrategy.rollingUpdate.maxSurge", "is for a DaemonSet; remove it")
		}
	}
	for _, name := range b.sizedStorage() {
		s := b.spec.Storage[name]
		spec.VolumeClaimTemplates = append(spec.VolumeClaimTemplates, corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{
				Name:        name,
				Labels:      mergeAsStrings(s.Labels),
				Annotations: mergeAsStrings(s.Annotations),
			},
			Spec: claimSpec(s),
		})
	}
	o := b.add(kinds.StatefulSet, &appsv1.StatefulSet{ObjectMeta: meta, Spec: spec})
	if mode := b.spec.StorageChange; mode != "" && mode != api.Auto {
		o.Annotate(api.StorageChangeMode, string(mode))
	}
	o.Handling.ForceOnEverySync = b.spec.ArgoReplace
	return o
}

// updateStrategy gives a rolling update its settings even where they are all defaults; see strategy.
func (b *builder) updateStrategy() (string, *api.RollingUpdate) {
	s := ptr.Deref(b.spec.UpdateStrategy, api.UpdateStrategy{})
	if s.Type == "" || s.Type == "RollingUpdate" {
		return "RollingUpdate", cmp.Or(s.RollingUpdate, new(api.RollingUpdate))
	}
	return s.Type, s.RollingUpdate
}
