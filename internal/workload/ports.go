package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// declaredName returns the name under which a container declares the port called name.
// Server-side apply refuses one number and protocol twice, so ports that share them go by the first of their names.
func declaredName(ports map[string]api.Port, name string) string {
	first := name
	for other, p := range ports {
		if isSameContainerPort(p, ports[name]) && other < first {
			first = other
		}
	}
	return first
}

func (b *builder) addPorts(c container, built *corev1.Container) {
	for _, name := range sortedKeys(c.Ports) {
		p := c.Ports[name]
		declared := declaredName(c.Ports, name)
		if declared == name {
			port := corev1.ContainerPort{Name: name, ContainerPort: p.Port, Protocol: p.Protocol, HostPort: p.HostPort}
			built.Ports = append(built.Ports, port)
			continue
		}
		i := slices.IndexFunc(built.Ports, func(port corev1.ContainerPort) bool { return port.Name == declared })
		shared := &built.Ports[i]
		if p.HostPort != 0 && shared.HostPort != 0 && p.HostPort != shared.HostPort {
			b.errorf(yamltree.Join(c.field+".ports", name),
				"is the same container port as %s, which can have one hostPort", declared)
		}
		shared.HostPort = cmp.Or(shared.HostPort, p.HostPort)
		renamePortInHandlers(built, name, declared)
	}
}

// renamePortInHandlers points probes and lifecycle hooks at the name that a port is declared under.
func renamePortInHandlers(c *corev1.Container, old, name string) {
	*c = *c.DeepCopy() // the handlers still belong to the Workload
	rename := func(http *corev1.HTTPGetAction, tcp *corev1.TCPSocketAction) {
		if http != nil && http.Port.StrVal == old {
			http.Port.StrVal = name
		}
		if tcp != nil && tcp.Port.StrVal == old {
			tcp.Port.StrVal = name
		}
	}
	for _, probe := range []*corev1.Probe{c.ReadinessProbe, c.LivenessProbe, c.StartupProbe} {
		if probe != nil {
			rename(probe.HTTPGet, probe.TCPSocket)
		}
	}
	if c.Lifecycle == nil {
		return
	}
	for _, hook := range []*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
		if hook != nil {
			rename(hook.HTTPGet, hook.TCPSocket)
		}
	}
}

// targetPort is a name where it can be, so that old and new pods both serve while a port's number changes.
// The running pods may lack that name if the Workload has adopted them, or if the port has just got a second one.
func (b *builder) targetPort(name string) intstr.IntOrString {
	ports := b.ports()
	isShared := false
	for other, port := range ports {
		isShared = isShared || (other != name && isSameContainerPort(port, ports[name]))
	}
	if isShared || len(b.spec.Selector) > 0 {
		return intstr.FromInt32(ports[name].Port)
	}
	return intstr.FromString(name)
}

func isSameContainerPort(a, b api.Port) bool {
	return a.Port == b.Port && cmp.Or(a.Protocol, corev1.ProtocolTCP) == cmp.Or(b.Protocol, corev1.ProtocolTCP)
}
