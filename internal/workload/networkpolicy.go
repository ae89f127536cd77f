package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"render.gitops.dev/render/internal/kube/kinds"
)

func (b *builder) networkPolicy() {
	p := b.spec.NetworkPolicy
	if p == nil || !enabled(p.Enabled) {
		return
	}
	spec := networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: b.podSelector()},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress:     p.Ingress,
		Egress:      p.Egress,
	}
	if p.Egress != nil {
		spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
	}
	if ports := b.ports(); p.Ingress == nil && len(ports) > 0 {
		var rule networkingv1.NetworkPolicyIngressRule
		for _, name := range sortedKeys(ports) {
			rule.Ports = append(rule.Ports, networkingv1.NetworkPolicyPort{
				Port: new(intstr.FromInt32(ports[name].Port)), Protocol: new(cmp.Or(ports[name].Protocol, corev1.ProtocolTCP)),
			})
		}
		spec.Ingress = []networkingv1.NetworkPolicyIngressRule{rule}
	}
	b.add(kinds.NetworkPolicy, &networkingv1.NetworkPolicy{ObjectMeta: b.objectMeta(b.name(), nil, nil), Spec: spec})
}
