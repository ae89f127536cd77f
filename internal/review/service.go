package review

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/yamltree"
)

func (c comparison) warnOfLostEndpoints(change *Change, p pair, fields fieldChanges) {
	dropsHeadless := p.before.Node.Str("spec", "clusterIP") == "None" && p.after.Node.Get("spec", "clusterIP") == nil
	switch {
	case fields.touch("spec.selector") && c.serves(p.before) && !c.serves(p.after):
		change.warn(newSelector, "The new selector matches no running pod, so the Service has no endpoints "+
			"until new pods are ready. Ship the pods' labels first.")
	case fields.touch("spec.ports") && c.losesTargetPort(p):
		change.warn(newTargetPort, "The running pods lack the new targetPort, so the port has no endpoints "+
			"until new pods are ready. Ship the pods' port first.")
	case dropsHeadless && len(fields.immutable) == 0:
		change.warn(stillHeadless,
			"The server accepts this, but the Service stays headless until it is deleted and made again.")
	}
}

// running returns the workloads whose pods a Service selects, of those that run before the change.
func (c comparison) running(service *kube.Object) []*kube.Object {
	selector := &metav1.LabelSelector{MatchLabels: service.Node.Texts("spec", "selector")}
	if len(selector.MatchLabels) == 0 {
		return nil
	}
	selected := c.before.pods.Selected(service.Namespace, selector)
	return slices.DeleteFunc(selected, func(o *kube.Object) bool { return o.Replicas() == 0 })
}

func (c comparison) serves(service *kube.Object) bool { return len(c.running(service)) > 0 }

// losesTargetPort reports whether a port that is served now will point at something that the running pods lack.
func (c comparison) losesTargetPort(p pair) bool {
	workloads := c.running(p.after)
	for _, port := range p.after.Node.Items("spec", "ports") {
		for _, old := range p.before.Node.Items("spec", "ports") {
			samePort := yamltree.Equal(old.Get("port"), port.Get("port")) || old.Str("name") == port.Str("name")
			sameProtocol := cmp.Or(old.Str("protocol"), "TCP") == cmp.Or(port.Str("protocol"), "TCP")
			if samePort && sameProtocol && slices.ContainsFunc(workloads, func(o *kube.Object) bool {
				return losesPort(o, old, port)
			}) {
				return true
			}
		}
	}
	return false
}

// losesPort takes a new number on trust only if the pods declare it, since they need declare none.
func losesPort(workload *kube.Object, before, after *yamltree.Node) bool {
	oldNumber, _ := targetNumber(workload, before)
	number, declared := targetNumber(workload, after)
	return oldNumber != "" && number != oldNumber && !declared
}

// targetNumber returns the number that a Service's port leads to in a workload's pods, or "" if it leads nowhere.
func targetNumber(workload *kube.Object, port *yamltree.Node) (number string, declared bool) {
	target := cmp.Or(port.Get("targetPort"), port.Get("port"))
	if target.Is(yamltree.Number) {
		number = target.Literal()
	}
	for _, container := range workload.Containers() {
		for _, own := range container.Items("ports") {
			if own.Str("name") == target.Str() || own.Str("containerPort") == number {
				number = own.Str("containerPort")
				declared = true
			}
		}
	}
	return number, declared
}
