package validate_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestNoEditSkipsValidation(t *testing.T) {
	annotated := strings.Replace(Database("10Gi"), "shop}", "shop, annotations: {render.gitops.dev/claim-sizes: data=0}}", 1)
	r := NewRepo(t, Database("10Gi"))
	r.Refuses(annotated, "is written by render")
	patched := Database("10Gi", "patches: {StatefulSet: {metadata: {annotations: {render.gitops.dev/claim-sizes: data=0}}}}")
	r.Refuses(patched, "storage")
	local := Manifest("v1", "Service", `s, annotations: {config.kubernetes.io/local-config: "true"}`, "spec: {ports: [{port: 0}]}")
	r.Build(Database("10Gi") + local)
	r.Refuses(Database("20Gi")+local, "Service shop/s")
}

func TestOtherPeoplesManifestsGetWarningsWhereOursGetErrors(t *testing.T) {
	r := Render(t, Deployment("d", "futureField: 1", "")+Manifest("policy/v1", "PodDisruptionBudget", "d", "spec: {minAvailable: 1, selector: {matchLabels: {a: b}}}"))
	r.Warns("spec.template.spec.futureField: unknown field")
	r.Warns("blocks every node drain")
	r.Has("Deployment/d", PodSpec+".futureField", "1")
	Refuses(t, Deployment("d", "", "ports: [{containerPort: 70000}]"), fn.Options{}, "must be between 1 and 65535")
	Refuses(t, Manifest("policy/v1beta1", "PodDisruptionBudget", "d"), fn.Options{}, "use policy/v1")
	Refuses(t, Manifest("apps/v1", "Deploymnet", "d"), fn.Options{}, "did you mean Deployment?")
	Refuses(t, strings.Replace(Workload("a"), "gitops.dev", "gitops.io", 1), fn.Options{}, "must be render.gitops.dev/v1alpha1")
	Render(t, Manifest("serving.knative.dev/v1", "Service", "k")+Manifest("carto.run/v1alpha1", "Workload", "c")+Manifest("example.com/v1", "AllowList", "l")).Warns("")
}

func TestValidationCanBeWaivedUnlessSomethingIsArmed(t *testing.T) {
	service := Manifest("v1", "Service", `s, annotations: {render.gitops.dev/validate: "false"}`, "spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}")
	r := RenderWith(t, service+Database("10Gi"), fn.Options{Record: true})
	r.Warns("must be between 30000 and 32767")
	Refuses(t, service+Database("20Gi"), fn.Options{Lock: r.Lock()}, "ignored while a StatefulSet is armed")
}
