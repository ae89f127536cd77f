package statefulset_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestPodsNeverStartOnAnEmptyVolumeUnconfirmed(t *testing.T) {
	const pages = "storage: {pages: {mountPath: /p, size: 1Gi}}"
	wiki := Workload("wiki", pages)
	for name, c := range map[string]struct{ before, after, key string }{
		"a new name":          {wiki, Workload("docs", pages), "shop/wiki-pages"},
		"a new namespace":     {wiki, strings.Replace(wiki, "shop", "other", 1), "shop/wiki-pages"},
		"a new key":           {wiki, strings.Replace(wiki, "pages", "files", 1), "shop/wiki-pages"},
		"a new type":          {wiki, Workload("wiki", pages, "type: StatefulSet"), "shop/wiki-pages"},
		"no size":             {wiki, strings.Replace(wiki, ", size: 1Gi", "", 1), "shop/wiki-pages"},
		"a StatefulSet's key": {Database("1Gi"), strings.Replace(Database("1Gi"), "{data:", "{files:", 1), "shop/db"},
	} {
		t.Run(name, func(t *testing.T) {
			r := NewRepo(t, c.before)
			r.Refuses(c.after, "render settle --forget "+c.key)
			r.Settle(c.after, fn.SettleOptions{Forget: []string{c.key}})
			r.Build(c.after)
		})
	}
	t.Run("a claim that is still mounted is not left behind", func(t *testing.T) {
		NewRepo(t, wiki).Build(Workload("docs",
			"volumes: {v: {mountPath: /p, persistentVolumeClaim: {claimName: wiki-pages}}}"))
	})
	t.Run("a confirmation ends when the old key is back", func(t *testing.T) {
		renamed := strings.Replace(Database("1Gi"), "{data:", "{files:", 1)
		r := NewRepo(t, Database("1Gi"))
		r.Settle(renamed, fn.SettleOptions{Forget: []string{"shop/db"}})
		r.Build(renamed).Warns("armed")
		r.Build(Database("1Gi"))
		r.Refuses(renamed, "--forget")
	})
}
