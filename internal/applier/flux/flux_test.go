package flux_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestFluxChangesNoClaimWhileAnyStatefulSetIsArmed(t *testing.T) {
	others := func(size string) string {
		return Claim("plain", size) + strings.Replace(Database(size, Expand), "name: db", "name: other", 1)
	}
	r := NewRepo(t, Database("1Gi")+others("1Gi"))
	armed := r.Build(Database("1Gi", "podManagementPolicy: Parallel") + others("2Gi"))
	armed.Has("PersistentVolumeClaim/data-other-0", FluxSSA, "Ignore")
	armed.Has("PersistentVolumeClaim/plain", FluxSSA, "IfNotPresent")
	r.Build(Database("1Gi")+others("2Gi")).Has("PersistentVolumeClaim/plain", FluxSSA, "")
}

func TestFluxVariables(t *testing.T) {
	spec := []string{
		"type: StatefulSet", "replicas: ${N}", "ports: {http: '${PORT}'}", "ingress: {host: 'shop.${DOMAIN}'}",
		"storage: {data: {mountPath: /d, size: '${SIZE:=1Gi}', storageClassName: '${CLASS}'}}",
		"env: {PEERS: {template: '{{ .Replicas }}'}}", "resources: {limits: {memory: '${MEMORY}'}}",
	}
	t.Run("go through a Workload that asks for them", func(t *testing.T) {
		config := Substituted(Workload("db", spec...))
		r := NewRepo(t, config)
		out := r.Build(config)
		out.Warns("")
		out.Has("StatefulSet/db", "spec.replicas", "${N}")
		out.Has("StatefulSet/db", FirstTemplate+"."+SizeOf, "${SIZE:=1Gi}")
		out.Has("StatefulSet/db", MainContainer+".env[0].value", "${N}")
		out.Has("Service/db", "spec.ports[0].port", "${PORT}")
		r.Settle(config, Cluster(t, Database("5Gi, storageClassName: fast")))
		r.Build(config).Has("StatefulSet/db", ArmedFor, "")
	})
	t.Run("hide no other slip", func(t *testing.T) {
		Refuses(t, Substituted(Workload("a", "replicas: ${N}", "ports: {http: 99999}", "service: false")), fn.Options{},
			"containerPort")
	})
	t.Run("are named where they are off", func(t *testing.T) {
		for _, line := range []string{"replicas: ${N}", "image: a:${TAG}", "nodeSelector: {a: '${A}'}"} {
			Refuses(t, Workload("a", line), fn.Options{}, "nothing says that Flux will substitute it")
		}
		Refuses(t, Substituted(Workload("a", "replicas: ${N}")), fn.Options{Layout: fn.LayoutFlux}, "--flux-substitute")
	})
	t.Run("are a warning where that is not known, and an error while armed", func(t *testing.T) {
		plain := Claim("c", "'${SIZE}'")
		Render(t, plain).Warns("nothing says that Flux will substitute it")
		RenderWith(t, plain, fn.Options{Layout: fn.LayoutFlux, Variables: true}).Warns("")
		NewRepo(t, Database("1Gi")).Refuses(Database("2Gi")+plain, "must be a quantity")
	})
}

func TestAMoveBetweenLevelsCannotPruneData(t *testing.T) {
	cases := []struct{ input, object, want string }{
		{Claim("c", "1Gi"), "PersistentVolumeClaim/c", "disabled"},
		{Database("1Gi", DeletesClaims), "StatefulSet/db", "disabled"},
		{Database("1Gi"), "StatefulSet/db", ""},
	}
	for _, c := range cases {
		RenderWith(t, c.input, fn.Options{Layout: fn.LayoutFlux}).Has(c.object, FluxPrune, c.want)
	}
}
