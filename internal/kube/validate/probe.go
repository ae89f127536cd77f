package validate

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func (c *checker) probe(p *corev1.Probe, at *field.Path, name string) {
	if p == nil {
		return
	}
	at = at.Child(name)
	c.exactlyOne(&p.ProbeHandler, at, "httpGet, tcpSocket, grpc and exec")
	c.action(at, p.Exec, p.HTTPGet, p.TCPSocket)
	if p.GRPC != nil {
		c.portNumber(p.GRPC.Port, at, "grpc.port")
	}
	atLeast(c, &p.InitialDelaySeconds, 0, at, "initialDelaySeconds")
	atLeast(c, &p.TimeoutSeconds, 0, at, "timeoutSeconds")
	atLeast(c, &p.PeriodSeconds, 0, at, "periodSeconds")
	atLeast(c, &p.SuccessThreshold, 0, at, "successThreshold")
	atLeast(c, &p.FailureThreshold, 0, at, "failureThreshold")
	atLeast(c, p.TerminationGracePeriodSeconds, 1, at, "terminationGracePeriodSeconds")
	if name == "readinessProbe" {
		c.must(p.TerminationGracePeriodSeconds == nil, at, "terminationGracePeriodSeconds", "is not for a readiness probe")
	} else {
		c.must(p.SuccessThreshold <= 1, at, "successThreshold", "must be 1")
	}
}

func (c *checker) hook(at *field.Path, h *corev1.LifecycleHandler, pod podScope) {
	if h == nil {
		return
	}
	c.exactlyOne(h, at, "exec, httpGet and sleep")
	c.action(at, h.Exec, h.HTTPGet, h.TCPSocket)
	if h.Sleep != nil {
		within(c, &h.Sleep.Seconds,
			0, ptr.Deref(pod.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds), at, "sleep.seconds")
	}
}

func (c *checker) action(
	at *field.Path, exec *corev1.ExecAction, http *corev1.HTTPGetAction, tcp *corev1.TCPSocketAction,
) {
	if exec != nil {
		c.required(len(exec.Command) > 0, at, "exec.command")
	}
	if tcp != nil {
		c.port(tcp.Port, at, "tcpSocket.port")
	}
	if http != nil {
		c.port(http.Port, at, "httpGet.port")
		oneOf(c, http.Scheme, at, "httpGet.scheme", "", corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
		for _, header := range http.HTTPHeaders {
			c.requireFormat(headerName, header.Name, at, "httpGet.httpHeaders")
		}
	}
}
