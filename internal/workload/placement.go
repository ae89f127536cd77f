package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

const nodeRole = "node-role.kubernetes.io/"

// schedule says where the pods of type t may run.
func (b *builder) schedule(t api.Type, pod *corev1.PodSpec) {
	var nodes map[string]string
	switch b.spec.Placement {
	case "controlPlane":
		nodes = map[string]string{nodeRole + "control-plane": ""}
		pod.Tolerations = controlPlaneTolerations(t)
	case "worker":
		nodes = map[string]string{nodeRole + "worker": ""}
	case "anyNode":
		pod.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	}
	pod.NodeSelector = merged(nodes, mergeAsStrings(b.spec.NodeSelector))
	pod.Tolerations = append(pod.Tolerations, b.spec.Tolerations...)
	pod.TopologySpreadConstraints = slices.Clone(b.spec.TopologySpreadConstraints)
	for i := range pod.TopologySpreadConstraints {
		spread := &pod.TopologySpreadConstraints[i]
		spread.LabelSelector = cmp.Or(spread.LabelSelector, b.selector(t))
	}
	pod.Affinity = b.spec.Affinity.DeepCopy()
	if b.spec.OnePerNode && t != api.DaemonSet {
		pod.Affinity = cmp.Or(pod.Affinity, new(corev1.Affinity))
		apart := cmp.Or(pod.Affinity.PodAntiAffinity, new(corev1.PodAntiAffinity))
		// The type is in the selector, so the pods of an old DaemonSet do not keep the new ones off their nodes.
		apart.RequiredDuringSchedulingIgnoredDuringExecution = append(apart.RequiredDuringSchedulingIgnoredDuringExecution,
			corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: b.selector(t)})
		pod.Affinity.PodAntiAffinity = apart
	}
}

func controlPlaneTolerations(t api.Type) (tolerations []corev1.Toleration) {
	for _, key := range []string{nodeRole + "control-plane", nodeRole + "master"} {
		tolerations = append(tolerations, corev1.Toleration{
			Key:      key,
			Operator: corev1.TolerationOpExists,
			Effect:   corev1.TaintEffectNoSchedule,
		})
	}
	if t == api.DaemonSet {
		return tolerations // its pods stay with a lost node
	}
	for _, key := range []string{corev1.TaintNodeUnreachable, corev1.TaintNodeNotReady} {
		tolerations = append(tolerations, corev1.Toleration{
			Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute,
			TolerationSeconds: new(int64(120)),
		})
	}
	return tolerations
}
