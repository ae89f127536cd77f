package workload

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"render.gitops.dev/render/internal/kube"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// controllers adds the workload itself, its ConfigMaps, and the old type during a handover.
func (b *builder) controllers() {
	pod := b.pod()
	if b.spec.HandoverFrom != "" {
		b.controller(b.spec.HandoverFrom, *pod.DeepCopy()).Annotate(api.Handover, "true")
	}
	b.controller(b.spec.Type, pod)
}

func (b *builder) controller(t api.Type, pod corev1.PodSpec) *kube.Object {
	own := maps.Clone(b.meta.Annotations)
	maps.DeleteFunc(own, func(key string, _ api.Text) bool { return !b.isForWorkloadOnly(key) })
	meta := b.objectMeta(b.name(), nil, own)
	template := b.podTemplate(t, pod)
	if len(b.spec.Patches) == 0 { // else patch does, on what it has made of the pod
		b.checkSecurity(&template)
	}
	switch t {
	case api.StatefulSet:
		return b.statefulSet(meta, template)
	case api.DaemonSet:
		return b.daemonSet(meta, template)
	case api.Job:
		return b.job(meta, template)
	case api.CronJob:
		return b.cronJob(meta, template)
	default:
		return b.deployment(meta, template)
	}
}

// podSelector matches the Workload's pods of any type, so that a Service spans a change of type.
func (b *builder) podSelector() map[string]string {
	if len(b.spec.Selector) > 0 {
		return mergeAsStrings(b.spec.Selector)
	}
	return map[string]string{api.LabelName: b.meta.Name}
}

// selector matches the Workload's pods of one type.
func (b *builder) selector(t api.Type) *metav1.LabelSelector {
	if t == b.spec.Type && b.ownSelector != nil {
		return b.ownSelector
	}
	labels := b.podSelector()
	if len(b.spec.Selector) == 0 {
		labels[api.LabelType] = string(t)
	}
	return &metav1.LabelSelector{MatchLabels: labels}
}

// replicas is nil where an autoscaler owns the count.
func (b *builder) replicas(t api.Type) *int32 {
	if b.spec.Autoscaling != nil && t == b.spec.Type {
		return nil
	}
	if b.spec.Autoscaling != nil {
		return b.spec.Autoscaling.MinReplicas
	}
	return b.spec.Replicas
}

// replicaRange returns the fewest and the most pods that the Workload runs.
func (b *builder) replicaRange() (fewest, most int32) {
	if a := b.spec.Autoscaling; a != nil {
		return ptr.Deref(a.MinReplicas, 1), a.MaxReplicas
	}
	return ptr.Deref(b.spec.Replicas, 1), ptr.Deref(b.spec.Replicas, 1)
}
