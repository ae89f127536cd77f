package workload

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"render.gitops.dev/render/internal/kube/kinds"
)

func (b *builder) autoscaler() {
	a := b.spec.Autoscaling
	if a == nil || !b.scales() {
		return
	}
	metrics := a.Metrics
	if metrics == nil {
		metrics = []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType,
			Resource: &autoscalingv2.ResourceMetricSource{
				Name:   corev1.ResourceCPU,
				Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(int32(80))},
			}}}
		if b.spec.Resources.Requests.Cpu().IsZero() && b.spec.Resources.Limits.Cpu().IsZero() {
			b.warnf("spec.autoscaling", "scales on CPU, which needs resources.requests.cpu")
		}
	}
	b.add(kinds.Autoscaler, &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: b.objectMeta(b.name(), nil, nil),
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{
				APIVersion: "apps/v1",
				Kind:       string(b.spec.Type),
				Name:       b.name(),
			},
			MinReplicas: a.MinReplicas,
			MaxReplicas: a.MaxReplicas,
			Metrics:     metrics,
			Behavior:    a.Behavior,
		}})
}
