package workload

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// pod returns what the Workload's pods have in common, whatever their type.
func (b *builder) pod() corev1.PodSpec {
	p := &b.spec.Pod
	pod := corev1.PodSpec{
		ServiceAccountName:            b.accountName(),
		AutomountServiceAccountToken:  b.automount(),
		SecurityContext:               b.podSecurity(),
		ImagePullSecrets:              p.ImagePullSecrets,
		PriorityClassName:             p.PriorityClassName,
		RuntimeClassName:              p.RuntimeClassName,
		SchedulerName:                 p.SchedulerName,
		HostNetwork:                   p.HostNetwork,
		HostPID:                       p.HostPID,
		HostIPC:                       p.HostIPC,
		HostUsers:                     p.HostUsers,
		HostAliases:                   p.HostAliases,
		DNSPolicy:                     p.DNSPolicy,
		DNSConfig:                     p.DNSConfig,
		ShareProcessNamespace:         p.ShareProcessNamespace,
		EnableServiceLinks:            p.EnableServiceLinks,
		TerminationGracePeriodSeconds: p.TerminationGracePeriodSeconds,
	}
	for _, c := range b.containers() {
		built := b.container(c, &pod)
		if c.isInit {
			pod.InitContainers = append(pod.InitContainers, built)
		} else {
			pod.Containers = append(pod.Containers, built)
		}
	}
	return pod
}

func (b *builder) podTemplate(t api.Type, pod corev1.PodSpec) corev1.PodTemplateSpec {
	labels := mergeAsStrings(b.meta.Labels, b.spec.PodLabels)
	if t == api.Job {
		labels = mergeAsStrings(b.spec.PodLabels) // a new version label must not run the Job again
	}
	pod.Volumes = slices.Concat(b.volumes(t), pod.Volumes)
	b.schedule(t, &pod)
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      merged(labels, b.selector(t).MatchLabels),
			Annotations: mergeAsStrings(b.spec.PodAnnotations),
		},
		Spec: pod,
	}
}
