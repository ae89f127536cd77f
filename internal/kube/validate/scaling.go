package validate

import (
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func (c *checker) budget(at *field.Path, s *policyv1.PodDisruptionBudgetSpec) {
	c.must(s.MinAvailable == nil || s.MaxUnavailable == nil, at, "", "has minAvailable and maxUnavailable; keep one")
	c.intOrPercent(s.MinAvailable, 0, true, at, "minAvailable")
	c.intOrPercent(s.MaxUnavailable, 0, true, at, "maxUnavailable")
	c.selector(s.Selector, at, "selector")
	oneOfIfPresent(c, s.UnhealthyPodEvictionPolicy, at, "unhealthyPodEvictionPolicy", policyv1.AlwaysAllow,
		policyv1.IfHealthyBudget)
}

func (c *checker) scaleRange(
	at *field.Path, target autoscalingv2.CrossVersionObjectReference, fewest *int32, most int32,
) {
	c.requireFormat(pathSegment, target.Kind, at, "scaleTargetRef.kind")
	c.requireFormat(pathSegment, target.Name, at, "scaleTargetRef.name")
	c.must(target.Kind == "ReplicationController" || strings.Count(target.APIVersion, "/") == 1, at,
		"scaleTargetRef.apiVersion", "must be GROUP/VERSION, such as apps/v1")
	atLeast(c, fewest, 1, at, "minReplicas")
	atLeast(c, &most, max(1, ptr.Deref(fewest, 1)), at, "maxReplicas")
}

func (c *checker) autoscaler(at *field.Path, s *autoscalingv2.HorizontalPodAutoscalerSpec) {
	c.scaleRange(at, s.ScaleTargetRef, s.MinReplicas, s.MaxReplicas)
	for i := range s.Metrics {
		c.metric(at.Child("metrics").Index(i), &s.Metrics[i])
	}
	if s.Behavior != nil {
		c.scalingRules(at.Child("behavior", "scaleUp"), s.Behavior.ScaleUp)
		c.scalingRules(at.Child("behavior", "scaleDown"), s.Behavior.ScaleDown)
	}
}

func (c *checker) metric(at *field.Path, m *autoscalingv2.MetricSpec) {
	oneOf(c, m.Type, at, "type", "Resource", "ContainerResource", "Pods", "Object", "External")
	sources := nonNilFields(m)
	hasItsSource := len(sources) == 1 && strings.EqualFold(sources[0], string(m.Type))
	c.must(hasItsSource, at, "", "needs the one source that its type names")
	if !hasItsSource {
		return
	}
	at = at.Child(sources[0])
	switch {
	case m.Resource != nil:
		c.required(m.Resource.Name != "", at, "name")
		c.resourceTarget(at, m.Resource.Target)
	case m.ContainerResource != nil:
		c.must(isStandardResource(string(m.ContainerResource.Name)) || isExtendedResource(string(m.ContainerResource.Name)),
			at, "name", "must be a resource such as cpu")
		c.requireFormat(dnsLabel, m.ContainerResource.Container, at, "container")
		c.resourceTarget(at, m.ContainerResource.Target)
	case m.Pods != nil:
		c.namedTarget(at, m.Pods.Metric, m.Pods.Target)
		c.required(m.Pods.Target.AverageValue != nil, at, "target.averageValue")
	case m.Object != nil:
		c.requireFormat(pathSegment, m.Object.DescribedObject.Kind, at, "describedObject.kind")
		c.requireFormat(pathSegment, m.Object.DescribedObject.Name, at, "describedObject.name")
		c.namedTarget(at, m.Object.Metric, m.Object.Target)
	case m.External != nil:
		c.namedTarget(at, m.External.Metric, m.External.Target)
		c.must(m.External.Target.Value == nil || m.External.Target.AverageValue == nil, at, "target",
			"has value and averageValue; keep one")
	}
}

func (c *checker) resourceTarget(at *field.Path, t autoscalingv2.MetricTarget) {
	c.target(at, t)
	c.must((t.AverageUtilization == nil) != (t.AverageValue == nil), at, "target",
		"needs one of averageUtilization and averageValue")
}

func (c *checker) namedTarget(at *field.Path, metric autoscalingv2.MetricIdentifier, t autoscalingv2.MetricTarget) {
	c.target(at, t)
	c.requireFormat(pathSegment, metric.Name, at, "metric.name")
	c.must(t.Value != nil || t.AverageValue != nil, at, "target", "needs value or averageValue")
}

func (c *checker) target(at *field.Path, t autoscalingv2.MetricTarget) {
	oneOf(c, t.Type, at, "target.type", "Utilization", "Value", "AverageValue")
	atLeast(c, t.AverageUtilization, 1, at, "target.averageUtilization")
	for _, amount := range []*resource.Quantity{t.Value, t.AverageValue} {
		c.must(amount == nil || amount.Sign() > 0, at, "target", "must be above 0")
	}
}

func (c *checker) scalingRules(at *field.Path, r *autoscalingv2.HPAScalingRules) {
	if r == nil {
		return
	}
	within(c, r.StabilizationWindowSeconds, 0, 3600, at, "stabilizationWindowSeconds")
	oneOfIfPresent(c, r.SelectPolicy, at, "selectPolicy", "Max", "Min", "Disabled")
	c.must(r.Policies == nil || len(r.Policies) > 0, at, "policies", "must not be empty")
	for i, p := range r.Policies {
		at := at.Child("policies").Index(i)
		oneOf(c, p.Type, at, "type", "Pods", "Percent")
		atLeast(c, &p.Value, 1, at, "value")
		within(c, &p.PeriodSeconds, 1, 1800, at, "periodSeconds")
	}
}
