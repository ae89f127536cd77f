package validate_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestNoEditSkipsValidation(t *testing.T) {
	annotated := strings.Replace(Database("10Gi"), "shop}",
		"shop, annotations: {render.gitops.dev/claim-sizes: data=0}}", 1)
	r := NewRepo(t, Database("10Gi"))
	r.Refuses(annotated, "is written by render")
	patched := Database("10Gi",
		"patches: {StatefulSet: {metadata: {annotations: {render.gitops.dev/claim-sizes: data=0}}}}")
	r.Refuses(patched, "storage")
	local := Manifest("v1", "Service", `s, annotations: {config.kubernetes.io/local-config: "true"}`,
		"spec: {ports: [{port: 0}]}")
	r.Build(Database("10Gi") + local)
	r.Refuses(Database("20Gi")+local, "Service shop/s")
}

func TestOtherPeoplesManifestsGetWarningsWhereOursGetErrors(t *testing.T) {
	r := Render(t, Deployment("d", "futureField: 1", "")+
		Manifest("policy/v1", "PodDisruptionBudget", "d", "spec: {minAvailable: 1, selector: {matchLabels: {a: b}}}"))
	r.Warns("spec.template.spec.futureField: unknown field")
	r.Warns("blocks every node drain")
	r.Has("Deployment/d", PodSpec+".futureField", "1")
	Refuses(t, Deployment("d", "", "ports: [{containerPort: 70000}]"), fn.Options{}, "must be between 1 and 65535")
	Refuses(t, Manifest("policy/v1beta1", "PodDisruptionBudget", "d"), fn.Options{}, "use policy/v1")
	Refuses(t, Manifest("apps/v1", "Deploymnet", "d"), fn.Options{}, "did you mean Deployment?")
	Refuses(t, strings.Replace(Workload("a"), "gitops.dev", "gitops.io", 1), fn.Options{},
		"must be render.gitops.dev/v1alpha1")
	Render(t, Manifest("serving.knative.dev/v1", "Service", "k")+Manifest("carto.run/v1alpha1", "Workload", "c")+
		Manifest("example.com/v1", "AllowList", "l")).Warns("")
}

func TestValidationCanBeWaivedUnlessSomethingIsArmed(t *testing.T) {
	service := Manifest("v1", "Service", `s, annotations: {render.gitops.dev/validate: "false"}`,
		"spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}")
	r := RenderWith(t, service+Database("10Gi"), fn.Options{Record: true})
	r.Warns("must be between 30000 and 32767")
	Refuses(t, service+Database("20Gi"), fn.Options{Lock: r.Lock()}, "ignored while a StatefulSet is armed")
}

func TestWhatTheServerWouldRefuse(t *testing.T) {
	service := func(ports string) string { return Manifest("v1", "Service", "s", "spec: {ports: ["+ports+"]}") }
	cases := []struct{ input, field string }{
		{Deployment("d", "", "volumeMounts: [{name: v, mountPath: /v}]"), "volumeMounts[0].name"},
		{Deployment("d", "restartPolicy: Never", ""), "restartPolicy"},
		{Deployment("d", "volumes: [{name: v, emptyDir: {}}, {name: v, emptyDir: {}}]", ""), "volumes[1].name"},
		{Deployment("d", "", "resources: {requests: {cpu: 2}, limits: {cpu: 1}}"), "resources.requests"},
		{Deployment("d", "", "livenessProbe: {periodSeconds: 5}"), "livenessProbe"},
		{strings.Replace(Deployment("d", "", ""), "{labels: {a: b}}", "{labels: {a: c}}", 1), "labels"},
		{service("{port: 80}, {port: 81, name: b}"), "ports[0].name"},
		{Claim("c", "0"), "storage"},
		{Manifest("v1", "ConfigMap", "c", "data: {a/b: c}"), "data"},
		{Manifest("v1", "ConfigMap", "Upper"), "metadata.name"},
	}
	for _, c := range cases {
		Refuses(t, c.input, fn.Options{}, c.field)
	}
}
