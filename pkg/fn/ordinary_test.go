package fn_test

import (
	"strings"
	"testing"

	"render.gitops.dev/render/pkg/fn"
)

func TestSlipsThatHelmLetsPassAreWarnings(t *testing.T) {
	alert := manifest("example.com/v1", "Alert", "a, labels: {app: a, app: a}", "spec:", "  matchType: !=")
	out := render(t, alert)
	out.warns("duplicate key")
	out.warns("unknown YAML tag")
	out.has("Alert/a", "spec", `{"matchType":""}`)
	out.has("Alert/a", "metadata.labels", `{"app":"a"}`)
	refuses(t, manifest("v1", "ConfigMap", "c", "data: {a: one, a: two}"), fn.Options{}, "duplicate key")
	refuses(t, workload("a", "env: {A: a, A: a}"), fn.Options{}, "duplicate key")
	refuses(t, manifest("v1", "Secret", "s", "stringData:", "  a: !secret"), fn.Options{}, "unknown YAML tag")
}

func TestAKeyWithNoValueIsEmptyText(t *testing.T) {
	out := render(t, manifest("v1", "ConfigMap", "c, annotations: {owner: }, labels: {tier: }", "data: {a: }"))
	if strings.Contains(out.stream(), "null") || strings.Count(out.stream(), `: ""`) != 3 {
		t.Errorf("got:\n%s", out.stream())
	}
}

func substituted(config string) string {
	return strings.Replace(config, "shop}", "shop, labels: {env: '${ENV}'}, annotations: {kustomize.toolkit.fluxcd.io/substitute: enabled}}", 1)
}

func TestFluxVariables(t *testing.T) {
	spec := []string{
		"type: StatefulSet", "replicas: ${N}", "ports: {http: '${PORT}'}", "ingress: {host: 'shop.${DOMAIN}'}",
		"storage: {data: {mountPath: /d, size: '${SIZE:=1Gi}', storageClassName: '${CLASS}'}}",
		"env: {PEERS: {template: '{{ .Replicas }}'}}", "resources: {limits: {memory: '${MEMORY}'}}",
	}
	t.Run("go through a Workload that asks for them", func(t *testing.T) {
		config := substituted(workload("db", spec...))
		r := newRepo(t, config)
		out := r.build(config)
		out.warns("")
		out.has("StatefulSet/db", "spec.replicas", "${N}")
		out.has("StatefulSet/db", template+"."+sizeOf, "${SIZE:=1Gi}")
		out.has("StatefulSet/db", app+".env[0].value", "${N}")
		out.has("Service/db", "spec.ports[0].port", "${PORT}")
		r.settle(config, cluster(t, db("5Gi, storageClassName: fast")))
		r.build(config).has("StatefulSet/db", armedFor, "")
	})
	t.Run("hide no other slip", func(t *testing.T) {
		refuses(t, substituted(workload("a", "replicas: ${N}", "ports: {http: 99999}", "service: false")), fn.Options{}, "containerPort")
	})
	t.Run("are named where they are off", func(t *testing.T) {
		for _, line := range []string{"replicas: ${N}", "image: a:${TAG}", "nodeSelector: {a: '${A}'}"} {
			refuses(t, workload("a", line), fn.Options{}, "nothing says that Flux will substitute it")
		}
		refuses(t, substituted(workload("a", "replicas: ${N}")), fn.Options{Layout: fn.LayoutFlux}, "--flux-substitute")
	})
	t.Run("are a warning where that is not known, and an error while armed", func(t *testing.T) {
		plain := claim("c", "'${SIZE}'")
		render(t, plain).warns("nothing says that Flux will substitute it")
		renderWith(t, plain, fn.Options{Layout: fn.LayoutFlux, Variables: true}).warns("")
		newRepo(t, db("1Gi")).refuses(db("2Gi")+plain, "must be a quantity")
	})
}

func TestATemplatePrintsNumbersInFull(t *testing.T) {
	for action, want := range map[string]string{
		"mulf .Values.bytes 0.5 | floor":            "2000000",
		"mulf .Values.bytes 0.5 | toString":         "2000000",
		"mulf .Values.bytes 0.5 | quote":            `"2000000"`,
		`printf "%v %.1f" .Values.big .Values.big`:  "2500000.5 2500000.5",
		`list .Values.big .Values.small | join ","`: "2500000.5,0.00001",
		"$x := .Values.big }}{{ addf $x 0.5":        "2500001",
	} {
		config := workload("a", "values: {bytes: 4000000, big: 2500000.5, small: 0.00001}", "env: {A: {template: '{{ "+action+" }}'}}")
		render(t, config).has("Deployment/a", app+".env[0].value", want)
	}
}

func TestAPatchTellsPortsApartByProtocol(t *testing.T) {
	out := render(t, workload("a", "ports: {https: 443}", "patches:",
		"  Service: {spec: {ports: [{name: quic, port: 443, protocol: UDP}, {port: 443, appProtocol: https}]}}",
		"  Deployment: {spec: {template: {spec: {containers: [{name: app, ports: [{containerPort: 443, protocol: UDP}]}]}}}}"))
	out.has("Service/a", "spec.ports", `[{"name":"quic","port":443,"protocol":"UDP"},{"appProtocol":"https","name":"https","port":443,"targetPort":"https"}]`)
	out.has("Deployment/a", app+".ports", `[{"containerPort":443,"protocol":"UDP"},{"containerPort":443,"name":"https"}]`)
}

func TestPortsOfOneNumberAreDeclaredOnce(t *testing.T) {
	out := render(t, workload("a", "ports: {http: {port: 8080, servicePort: 80}, web: 8080, udp: {port: 8080, protocol: UDP}}",
		"probes: {readiness: {tcpSocket: {port: web}}}"))
	out.has("Deployment/a", app+".ports", `[{"containerPort":8080,"name":"http"},{"containerPort":8080,"name":"udp","protocol":"UDP"}]`)
	out.has("Deployment/a", app+".readinessProbe.tcpSocket.port", "http")
	out.has("Service/a", "spec.ports[2].targetPort", "http")
}

func TestAnAdoptingServiceTargetsNumbers(t *testing.T) {
	render(t, workload("a", "selector: {app: a}", "ports: {http: 8080}")).has("Service/a", "spec.ports[0].targetPort", "8080")
}

func TestALargeObjectIsAppliedOnTheServer(t *testing.T) {
	for text, options := range map[string]string{
		strings.Repeat("a", 200<<10): "",
		strings.Repeat("a", 300<<10): "ServerSideApply=true",
		strings.Repeat("<", 50<<10):  "ServerSideApply=true", // six bytes each in kubectl's copy
	} {
		render(t, workload("a", "files: {/a: '"+text+"'}")).has("ConfigMap/a-files", syncOptions, options)
	}
}

func TestOtherProjectsWorkloadsRestartForTheirConfig(t *testing.T) {
	for kind, apiVersion := range map[string]string{
		"Rollout": "argoproj.io/v1alpha1", "DeploymentConfig": "apps.openshift.io/v1",
		"CloneSet": "apps.kruise.io/v1alpha1", "Service": "serving.knative.dev/v1",
	} {
		hash := func(value string) string {
			return render(t, manifest("v1", "ConfigMap", "c", "data: {A: "+value+"}")+manifest(apiVersion, kind, "a",
				"spec: {template: {spec: {containers: [{image: a, envFrom: [{configMapRef: {name: c}}]}]}}}")).at(kind+"/a", configHash)
		}
		if hash("one") == hash("two") {
			t.Errorf("%s: the hash is %q for both", kind, hash("one"))
		}
	}
}
