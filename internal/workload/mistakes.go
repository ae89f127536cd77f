package workload

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/yamltree"
)

// warnOfLikelyMistakes names what is valid, but seldom what was meant.
func (b *builder) warnOfLikelyMistakes() {
	tiny := func(field string, amount *resource.Quantity) {
		if amount != nil && amount.Sign() > 0 && amount.CmpInt64(1<<20) < 0 {
			b.warnf(field, "%s is under a megabyte; did you mean a unit such as Mi or Gi?", amount)
		}
	}
	for name, s := range b.spec.Storage {
		tiny(yamltree.Join("spec.storage", name)+".size", s.Size)
	}
	for _, c := range b.containers() {
		tiny(c.field+".resources.requests.memory", c.Resources.Requests.Memory())
		tiny(c.field+".resources.limits.memory", c.Resources.Limits.Memory())
		for _, probe := range []*corev1.Probe{c.Probes.Readiness, c.Probes.Liveness, c.Probes.Startup} {
			if name := probedPort(probe); name != "" && c.Ports[name].Port == 0 {
				b.warnf(c.field+".probes", "the container has no port called %q, so the probe will fail", name)
			}
		}
	}
	if b.spec.Values == nil {
		return
	}
	if b.source.Node.Find(func(n *yamltree.Node) bool {
		return n.Key != "template" && strings.Contains(n.Text, "{{ .Values.")
	}) != nil {
		b.warnf("spec.values", "some text uses .Values but is no template; write it as {template: ...}")
	}
}

func probedPort(probe *corev1.Probe) string {
	switch {
	case probe != nil && probe.HTTPGet != nil:
		return probe.HTTPGet.Port.StrVal
	case probe != nil && probe.TCPSocket != nil:
		return probe.TCPSocket.Port.StrVal
	}
	return ""
}
