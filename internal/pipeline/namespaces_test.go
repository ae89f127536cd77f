package pipeline_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestANamespaceWithDataIsProtected(t *testing.T) {
	const protected = "Delete=false,Prune=false"
	namespace := Manifest("v1", "Namespace", "shop")
	for name, c := range map[string]struct{ input, options string }{
		"claim templates": {Database("1Gi"), protected},
		"a claim":         {Claim("c", "1Gi"), protected},
		"someone else's claim": {
			Deployment("d", "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]", ""),
			protected,
		},
		"an operator's database": {
			Manifest("postgresql.cnpg.io/v1", "Cluster", "c", "spec: {storage: {size: 1Gi}}"),
			protected,
		},
		"data with no namespace":   {strings.Replace(Database("1Gi"), ", namespace: shop", "", 1), protected},
		"data in another":          {strings.Replace(Database("1Gi"), "shop", "other", 1), ""},
		"a StatefulSet, no claims": {Workload("a", "type: StatefulSet"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			out := Render(t, namespace+c.input)
			out.Has("Namespace/shop", SyncOptions, c.options)
			if c.options != "" {
				out.Has("Namespace/shop", "metadata.annotations[kustomize.toolkit.fluxcd.io/prune]", "disabled")
			}
		})
	}
	preview := Manifest("v1", "Namespace", "shop, annotations: {argocd.argoproj.io/sync-options: Delete=true}")
	Render(t, preview+Database("1Gi")).Has("Namespace/shop", SyncOptions, "Delete=true,Prune=false")
	Render(t, Claim("c", "1Gi")).Has("PersistentVolumeClaim/c", SyncOptions, "Delete=false")
}

func TestANamespaceStaysProtectedWhileClaimsAreLeftInIt(t *testing.T) {
	namespace := Manifest("v1", "Namespace", "shop")
	r := NewRepo(t, namespace+Database("1Gi"))
	r.Settle(namespace, fn.SettleOptions{Forget: []string{"shop/db"}})
	r.Build(namespace).Has("Namespace/shop", SyncOptions, "Delete=false,Prune=false")
	r.Settle(namespace, fn.SettleOptions{Forget: []string{"Namespace/shop"}})
	r.Build(namespace).Has("Namespace/shop", SyncOptions, "")
}
