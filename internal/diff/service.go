package diff

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// running returns the workloads whose pods a Service selects, of those that run before the change.
func (c comparison) running(service *object.Object) []*object.Object {
	selector := &metav1.LabelSelector{MatchLabels: service.Node.Texts("spec", "selector")}
	if len(selector.MatchLabels) == 0 {
		return nil
	}
	selected := c.before.pods.Selected(service.Namespace, selector)
	return slices.DeleteFunc(selected, func(o *object.Object) bool { return o.Replicas() == 0 })
}

func (c comparison) serves(service *object.Object) bool { return len(c.running(service)) > 0 }

// losesTargetPort reports whether a port that is served now will point at something that the running pods lack.
func (c comparison) losesTargetPort(p pair) bool {
	workloads := c.running(p.after)
	for _, port := range p.after.Node.Items("spec", "ports") {
		for _, old := range p.before.Node.Items("spec", "ports") {
			samePort := tree.Equal(old.Get("port"), port.Get("port")) || old.Str("name") == port.Str("name")
			sameProtocol := cmp.Or(old.Str("protocol"), "TCP") == cmp.Or(port.Str("protocol"), "TCP")
			if samePort && sameProtocol && slices.ContainsFunc(workloads, func(o *object.Object) bool { return losesPort(o, old, port) }) {
				return true
			}
		}
	}
	return false
}

// losesPort takes a new number on trust only if the pods declare it, since they need declare none.
func losesPort(workload *object.Object, before, after *tree.Node) bool {
	oldNumber, _ := targetNumber(workload, before)
	number, declared := targetNumber(workload, after)
	return oldNumber != "" && number != oldNumber && !declared
}

// targetNumber returns the number that a Service's port leads to in a workload's pods, or "" if it leads nowhere.
func targetNumber(workload *object.Object, port *tree.Node) (number string, declared bool) {
	target := cmp.Or(port.Get("targetPort"), port.Get("port"))
	if target.Is(tree.Number) {
		number = target.Literal()
	}
	for _, list := range []string{"containers", "initContainers"} {
		workload.PodTemplate().Each([]string{"spec", list, "ports"}, func(own *tree.Node) {
			if own.Str("name") == target.Str() || own.Str("containerPort") == number {
				number = own.Str("containerPort")
				declared = true
			}
		})
	}
	return number, declared
}
