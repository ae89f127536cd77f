package statefulset_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestADeletePolicy(t *testing.T) {
	r := NewRepo(t, Database("10Gi"))
	Refuses(t, Database("10Gi", DeletesClaims), fn.Options{Lock: r.Lock}, "Record it first")
	r.Refuses(Database("20Gi", DeletesClaims), "any failed sync would destroy its claims")
	r.Refuses(Workload("db", "type: StatefulSet", DeletesClaims), "any failed sync would destroy its claims")
	r.Build(Database("10Gi", DeletesClaims))
	r.Build(Database("10Gi"))
	r.Refuses(Database("20Gi"), "since the cluster has Delete")
	r.Ship(Database("10Gi"))
	r.Build(Database("20Gi"))
}

func TestRetainIsSpelledOutWhereverThereAreClaims(t *testing.T) {
	const retain = `{"whenDeleted":"Retain","whenScaled":"Retain"}`
	Render(t, Database("1Gi")).Has("StatefulSet/db", policy, retain)
	Render(t, ChartStatefulSet("1Gi", "")).Has("StatefulSet/db", policy, retain)
	Render(t, Database("1Gi", DeletesClaims)).Has("StatefulSet/db", policy,
		`{"whenDeleted":"Delete","whenScaled":"Retain"}`)
	Render(t, Workload("db", "type: StatefulSet")).Has("StatefulSet/db", policy, "")
}

func TestNothingIsArmedOnAnAssumedPolicy(t *testing.T) {
	t.Run("a Workload that adopts needs a settle", func(t *testing.T) {
		const adopts = "selector: {a: b}"
		r := NewRepo(t, Database("1Gi", adopts))
		r.Refuses(Database("2Gi", adopts), "only assumed")
		r.Ship(Database("1Gi", adopts))
		r.Build(Database("2Gi", adopts)).Warns("Its claims are kept")
	})
	t.Run("a chart's claims are not called kept before one", func(t *testing.T) {
		r := NewRepo(t, ChartStatefulSet("1Gi", ""))
		r.Build(ChartStatefulSet("2Gi", "")).Warns("First make sure that the cluster has whenDeleted: Retain")
		r.Ship(ChartStatefulSet("1Gi", ""))
		r.Build(ChartStatefulSet("2Gi", "")).Warns("Its claims are kept")
	})
	t.Run("only the cluster takes back what the cluster said", func(t *testing.T) {
		r := &Repo{T: t}
		r.Settle(ChartStatefulSet("1Gi", ""), Cluster(t, ChartStatefulSet("1Gi", DeletesClaims)))
		r.Ship(ChartStatefulSet("1Gi", ""))
		r.Refuses(ChartStatefulSet("2Gi", ""), "was seen to have Delete")
		r.Settle(ChartStatefulSet("1Gi", ""), Cluster(t, ChartStatefulSet("1Gi", "")))
		r.Build(ChartStatefulSet("2Gi", "")).Warns("Its claims are kept")
	})
}

func TestARebuildDoesNotVouchForAnAdoptedPolicy(t *testing.T) {
	const adopts = "selector: {a: b}"
	r := NewRepo(t, Database("1Gi", adopts))
	r.Build(Database("1Gi", adopts))
	r.Refuses(Database("2Gi", adopts), "only assumed")
}

func TestAPlainSettleKeepsADeleteThatTheClusterWasSeenToHave(t *testing.T) {
	config := ChartStatefulSet("1Gi", "")
	r := &Repo{T: t}
	r.Settle(config, Cluster(t, ChartStatefulSet("1Gi", DeletesClaims)))
	r.Ship(config)
	if !strings.Contains(string(r.Lock), "whenDeleted: Delete") {
		t.Errorf("the lock is:\n%s", r.Lock)
	}
}
