package workload_test

import (
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
)

func TestAPatchTellsPortsApartByProtocol(t *testing.T) {
	out := Render(t, Workload("a", "ports: {https: 443}", "patches:",
		"  Service: {spec: {ports: [{name: quic, port: 443, protocol: UDP}, {port: 443, appProtocol: https}]}}",
		"  Deployment: {spec: {template: {spec: {containers: [{name: app, ports: [{containerPort: 443, "+
			"protocol: UDP}]}]}}}}"))
	out.Has("Service/a", "spec.ports",
		`[{"name":"quic","port":443,"protocol":"UDP"},`+
			`{"appProtocol":"https","name":"https","port":443,"targetPort":"https"}]`)
	out.Has("Deployment/a", MainContainer+".ports",
		`[{"containerPort":443,"protocol":"UDP"},{"containerPort":443,"name":"https"}]`)
}

func TestPortsOfOneNumberAreDeclaredOnce(t *testing.T) {
	out := Render(t, Workload("a",
		"ports: {http: {port: 8080, servicePort: 80}, web: 8080, udp: {port: 8080, protocol: UDP}}",
		"probes: {readiness: {tcpSocket: {port: web}}}"))
	out.Has("Deployment/a", MainContainer+".ports",
		`[{"containerPort":8080,"name":"http"},{"containerPort":8080,"name":"udp","protocol":"UDP"}]`)
	out.Has("Deployment/a", MainContainer+".readinessProbe.tcpSocket.port", "http")
	out.Has("Service/a", "spec.ports[2].targetPort", "8080")
}

func TestAnAdoptingServiceTargetsNumbers(t *testing.T) {
	Render(t, Workload("a", "selector: {app: a}", "ports: {http: 8080}")).Has("Service/a",
		"spec.ports[0].targetPort", "8080")
}
