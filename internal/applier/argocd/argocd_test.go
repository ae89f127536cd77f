package argocd_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestUsersOptionsWinUnlessTheyDefeatArming(t *testing.T) {
	with := func(size, options string, more ...string) string {
		return strings.Replace(Database(size, more...), "shop}", "shop, annotations: {"+options+"}}", 1)
	}
	const serverSide = "argocd.argoproj.io/sync-options: 'ServerSideApply=true, PruneLast=false'"
	r := NewRepo(t, Database("10Gi"))
	r.Build(with("10Gi", serverSide)).Has("StatefulSet/db", SyncOptions, "PruneLast=false,ServerSideApply=true")
	r.Refuses(with("20Gi", serverSide), "ServerSideApply=true would keep")
	r.Refuses(with("20Gi", "kustomize.toolkit.fluxcd.io/force: disabled"), "disabled would keep")
	r.Build(Database("10Gi", "argoReplace: true")).Has("StatefulSet/db", SyncOptions,
		"PruneLast=true,ServerSideApply=false")
	armed := r.Build(Database("20Gi", "argoReplace: true"))
	armed.Has("StatefulSet/db", SyncOptions, "Force=true,PruneLast=true,Replace=true,ServerSideApply=false")
	r.Settle(Database("20Gi"), fn.SettleOptions{})
	r.Build(armed.Stream()).Has("StatefulSet/db", SyncOptions, "PruneLast=true,ServerSideApply=false")
}

func TestALargeObjectIsAppliedOnTheServer(t *testing.T) {
	for text, options := range map[string]string{
		strings.Repeat("a", 200<<10): "",
		strings.Repeat("a", 300<<10): "ServerSideApply=true",
		strings.Repeat("<", 50<<10):  "ServerSideApply=true", // six bytes each in kubectl's copy
	} {
		Render(t, Workload("a", "files: {/a: '"+text+"'}")).Has("ConfigMap/a-files", SyncOptions, options)
	}
}

func TestSyncOptionsAreReadAsArgoCDReadsThem(t *testing.T) {
	input := Deployment(`d, annotations: {argocd.argoproj.io/sync-options: "PruneLast=false\nForce=true"}`, "", "")
	out := Render(t, input)
	out.Has("Deployment/d", SyncOptions, "PruneLast=false\nForce=true,PruneLast=true")
	out.Warns("no comma between them")
}
