package statefulset_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestSettleFromMatchesAUniqueNameWhereThereIsNoNamespace(t *testing.T) {
	config := strings.Replace(Database("20Gi"), ", namespace: shop", "", 1)
	cluster := func(namespaces ...string) fn.SettleOptions {
		var text string
		for _, namespace := range namespaces {
			text += "---\n" + Render(t,
				strings.Replace(Database("10Gi")+Workload("foreign", "type: StatefulSet"), "shop", namespace, 2)).Stream()
		}
		return fn.SettleOptions{Live: new(fn.Parse("live.yaml", []byte(text)))}
	}
	r := &Repo{T: t}
	r.Settle(config, cluster("a"))
	if r.Build(config).At("StatefulSet/db", ArmedFor) == "" || strings.Contains(string(r.Lock), "foreign") {
		t.Errorf("the lock is:\n%s", r.Lock)
	}
	if _, err := fn.Settle(fn.Parse("in.yaml", []byte(config)), fn.Options{}, cluster("a", "b")); err == nil ||
		!strings.Contains(err.Error(), "matches both a/db and b/db") {
		t.Errorf("got %v", err)
	}
}

func TestForgetSparesAnArmedStatefulSet(t *testing.T) {
	r := NewRepo(t, Database("10Gi"))
	r.Settle(Database("20Gi"), fn.SettleOptions{Forget: []string{"shop/db"}})
	r.Build(Database("20Gi")).Has("StatefulSet/db", ArmedFor, "volumeClaimTemplates[data] storage 10Gi -> 20Gi")
}

func TestAPlainSettleIsAboutTheOneThatWaits(t *testing.T) {
	other := func(more ...string) string {
		return strings.Replace(Database("1Gi", more...), "name: db", "name: other", 1)
	}
	r := NewRepo(t, Database("1Gi")+other(DeletesClaims))
	config := Database("2Gi") + other()
	r.Build(config)
	_, err := fn.Settle(fn.Parse("in.yaml", []byte(config)), fn.Options{Lock: r.Lock}, fn.SettleOptions{})
	if err == nil || !strings.Contains(err.Error(), "shop/db, shop/other") {
		t.Fatalf("got %v", err)
	}
	r.Settle(config, fn.SettleOptions{Only: []string{"shop/db"}})
	r.Build(config).Has("StatefulSet/db", ArmedFor, "")
	r.Refuses(Database("2Gi")+other("podManagementPolicy: Parallel"), "since the cluster has Delete")
}

func TestSettlingOneDoesNotVouchForAnothersPolicy(t *testing.T) {
	adopted := func(size string) string {
		return strings.Replace(Database(size, "selector: {a: b}"), "name: db", "name: adopted", 1)
	}
	r := NewRepo(t, Database("1Gi")+adopted("1Gi"))
	r.Ship(Database("2Gi") + adopted("1Gi"))
	r.Refuses(Database("2Gi")+adopted("2Gi"), "only assumed")
}

func TestRecordingANewStatefulSetDropsNoOthersDeletePolicy(t *testing.T) {
	r := NewRepo(t, Database("1Gi", DeletesClaims))
	config := Database("1Gi") + Workload("cache", "type: StatefulSet")
	_, err := fn.Settle(fn.Parse("in.yaml", []byte(config)), fn.Options{Lock: r.Lock}, fn.SettleOptions{})
	if err == nil || !strings.Contains(err.Error(), "shop/db has dropped whenDeleted: Delete") {
		t.Errorf("got %v", err)
	}
}

func TestAFailingRenderCannotBeSettled(t *testing.T) {
	r := NewRepo(t, Database("1Gi", DeletesClaims))
	_, err := fn.Settle(fn.Parse("in.yaml", []byte(Database("2Gi"))), fn.Options{Lock: r.Lock}, fn.SettleOptions{})
	if err == nil || !strings.Contains(err.Error(), "would destroy its claims") {
		t.Errorf("got %v", err)
	}
}
