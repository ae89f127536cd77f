package fn_test

import (
	"strings"
	"testing"

	"render.gitops.dev/render/pkg/fn"
)

// chart returns a StatefulSet that render has not generated. more goes on with fields of its spec.
func chart(size, more string) string {
	return manifest("apps/v1", "StatefulSet", "db", "spec: {selector: {matchLabels: {a: b}}, "+
		"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: "+
		"[{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}}], "+more+"}")
}

func TestANamespaceWithDataIsProtected(t *testing.T) {
	const protected = "Delete=false,Prune=false"
	namespace := manifest("v1", "Namespace", "shop")
	for name, c := range map[string]struct{ input, options string }{
		"claim templates":          {db("1Gi"), protected},
		"a claim":                  {claim("c", "1Gi"), protected},
		"someone else's claim":     {deployment("d", "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]", ""), protected},
		"an operator's database":   {manifest("postgresql.cnpg.io/v1", "Cluster", "c", "spec: {storage: {size: 1Gi}}"), protected},
		"data with no namespace":   {strings.Replace(db("1Gi"), ", namespace: shop", "", 1), protected},
		"data in another":          {strings.Replace(db("1Gi"), "shop", "other", 1), ""},
		"a StatefulSet, no claims": {workload("a", "type: StatefulSet"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			out := render(t, namespace+c.input)
			out.has("Namespace/shop", syncOptions, c.options)
			if c.options != "" {
				out.has("Namespace/shop", "metadata.annotations[kustomize.toolkit.fluxcd.io/prune]", "disabled")
			}
		})
	}
	preview := manifest("v1", "Namespace", "shop, annotations: {argocd.argoproj.io/sync-options: Delete=true}")
	render(t, preview+db("1Gi")).has("Namespace/shop", syncOptions, "Delete=true,Prune=false")
	render(t, claim("c", "1Gi")).has("PersistentVolumeClaim/c", syncOptions, "Delete=false")
}

func TestSyncOptionsAreReadAsArgoCDReadsThem(t *testing.T) {
	input := deployment(`d, annotations: {argocd.argoproj.io/sync-options: "PruneLast=false\nForce=true"}`, "", "")
	out := render(t, input)
	out.has("Deployment/d", syncOptions, "PruneLast=false\nForce=true,PruneLast=true")
	out.warns("no comma between them")
}

func TestRetainIsSpelledOutWhereverThereAreClaims(t *testing.T) {
	const retain = `{"whenDeleted":"Retain","whenScaled":"Retain"}`
	render(t, db("1Gi")).has("StatefulSet/db", policy, retain)
	render(t, chart("1Gi", "")).has("StatefulSet/db", policy, retain)
	render(t, db("1Gi", deletes)).has("StatefulSet/db", policy, `{"whenDeleted":"Delete","whenScaled":"Retain"}`)
	render(t, workload("db", "type: StatefulSet")).has("StatefulSet/db", policy, "")
}

func TestNothingIsArmedOnAnAssumedPolicy(t *testing.T) {
	t.Run("a Workload that adopts needs a settle", func(t *testing.T) {
		const adopts = "selector: {a: b}"
		r := newRepo(t, db("1Gi", adopts))
		r.refuses(db("2Gi", adopts), "only assumed")
		r.ship(db("1Gi", adopts))
		r.build(db("2Gi", adopts)).warns("Its claims are kept")
	})
	t.Run("a chart's claims are not called kept before one", func(t *testing.T) {
		r := newRepo(t, chart("1Gi", ""))
		r.build(chart("2Gi", "")).warns("First make sure that the cluster has whenDeleted: Retain")
		r.ship(chart("1Gi", ""))
		r.build(chart("2Gi", "")).warns("Its claims are kept")
	})
	t.Run("only the cluster takes back what the cluster said", func(t *testing.T) {
		r := &repo{t: t}
		r.settle(chart("1Gi", ""), cluster(t, chart("1Gi", deletes)))
		r.ship(chart("1Gi", ""))
		r.refuses(chart("2Gi", ""), "was seen to have Delete")
		r.settle(chart("1Gi", ""), cluster(t, chart("1Gi", "")))
		r.build(chart("2Gi", "")).warns("Its claims are kept")
	})
}

func TestPodsNeverStartOnAnEmptyVolumeUnconfirmed(t *testing.T) {
	const pages = "storage: {pages: {mountPath: /p, size: 1Gi}}"
	wiki := workload("wiki", pages)
	for name, c := range map[string]struct{ before, after, key string }{
		"a new name":          {wiki, workload("docs", pages), "shop/wiki-pages"},
		"a new namespace":     {wiki, strings.Replace(wiki, "shop", "other", 1), "shop/wiki-pages"},
		"a new key":           {wiki, strings.Replace(wiki, "pages", "files", 1), "shop/wiki-pages"},
		"a new type":          {wiki, workload("wiki", pages, "type: StatefulSet"), "shop/wiki-pages"},
		"no size":             {wiki, strings.Replace(wiki, ", size: 1Gi", "", 1), "shop/wiki-pages"},
		"a StatefulSet's key": {db("1Gi"), strings.Replace(db("1Gi"), "{data:", "{files:", 1), "shop/db"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, c.before)
			r.refuses(c.after, "render settle --forget "+c.key)
			r.settle(c.after, fn.SettleOptions{Forget: []string{c.key}})
			r.build(c.after)
		})
	}
	t.Run("a claim that is still mounted is not left behind", func(t *testing.T) {
		newRepo(t, wiki).build(workload("docs", "volumes: {v: {mountPath: /p, persistentVolumeClaim: {claimName: wiki-pages}}}"))
	})
	t.Run("a confirmation ends when the old key is back", func(t *testing.T) {
		renamed := strings.Replace(db("1Gi"), "{data:", "{files:", 1)
		r := newRepo(t, db("1Gi"))
		r.settle(renamed, fn.SettleOptions{Forget: []string{"shop/db"}})
		r.build(renamed).warns("armed")
		r.build(db("1Gi"))
		r.refuses(renamed, "--forget")
	})
}

func TestAPlainSettleIsAboutTheOneThatWaits(t *testing.T) {
	other := func(more ...string) string { return strings.Replace(db("1Gi", more...), "name: db", "name: other", 1) }
	r := newRepo(t, db("1Gi")+other(deletes))
	config := db("2Gi") + other()
	r.build(config)
	_, err := fn.Settle(fn.Parse("in.yaml", []byte(config)), fn.Options{Lock: r.lock}, fn.SettleOptions{})
	if err == nil || !strings.Contains(err.Error(), "shop/db, shop/other") {
		t.Fatalf("got %v", err)
	}
	r.settle(config, fn.SettleOptions{Only: []string{"shop/db"}})
	r.build(config).has("StatefulSet/db", armedFor, "")
	r.refuses(db("2Gi")+other("podManagementPolicy: Parallel"), "since the cluster has Delete")
}
