package statefulset_test

import (
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

const (
	recreate = "storageChange: recreate"
	policy   = "spec.persistentVolumeClaimRetentionPolicy"
)

func TestAutoArmsAndGrowsTheClaims(t *testing.T) {
	r := NewRepo(t, Database("10Gi"))
	armed := r.Build(Database("20Gi"))
	armed.Has("StatefulSet/db", FirstTemplate+"."+SizeOf, "20Gi")
	armed.Has("PersistentVolumeClaim/data-db-1", SizeOf, "20Gi")
	armed.Has("PersistentVolumeClaim/data-db-1", FluxSSA, "Ignore")
	armed.Warns("cannot expand, set storageChange: recreate")

	for range 2 {
		r.Settle(Database("20Gi"), fn.SettleOptions{})
		settled := r.Build(Database("20Gi"))
		settled.Has("PersistentVolumeClaim/data-db-1", SizeOf, "20Gi")
		settled.Has("PersistentVolumeClaim/data-db-1", FluxSSA, "")
	}
	r.Build(armed.Stream()).Has("PersistentVolumeClaim/data-db-1", FluxSSA, "")
	r.Build(Database("20Gi", recreate)).Lacks("PersistentVolumeClaim/data-db-0")

	r.Settle(Database("20Gi"), Cluster(t, Database("20Gi"), "20Gi", "10Gi"))
	r.Build(Database("20Gi")).Has("PersistentVolumeClaim/data-db-1", SizeOf, "20Gi")
	r.Settle(Database("20Gi"), Cluster(t, Database("20Gi"), "20Gi", "20Gi"))
	r.Build(Database("20Gi")).Lacks("PersistentVolumeClaim/data-db-1")
}

func TestAutoEmitsNoClaimThatTheServerWouldRefuse(t *testing.T) {
	for config, why := range map[string]string{
		Database("5Gi"):                          "at their old size",
		Database("20Gi, storageClassName: fast"): "another class or mode",
		Database("20Gi", recreate):               "auto or expand grows them",
	} {
		out := NewRepo(t, Database("10Gi")).Build(config)
		out.Lacks("PersistentVolumeClaim/data-db-0")
		out.Warns(why)
	}
	r := NewRepo(t, Database("30Gi"))
	r.Ship(Database("10Gi"))
	r.Build(Database("20Gi")).Warns("some have 30Gi")
}

func TestAutoGrowsTheClaimsThatAnAutoscalerIsKnownToHave(t *testing.T) {
	const scaled = "autoscaling: {maxReplicas: 9, metrics: []}"
	r := NewRepo(t, Database("10Gi", scaled))
	armed := r.Build(Database("20Gi", scaled))
	armed.Warns("comes back at its autoscaler's minReplicas, 1")
	armed.Lacks("PersistentVolumeClaim/data-db-1")
	r.Settle(Database("20Gi", scaled), Cluster(t, Database("20Gi", scaled), "20Gi", "10Gi", "10Gi"))
	settled := r.Build(Database("20Gi", scaled))
	settled.Has("PersistentVolumeClaim/data-db-2", SizeOf, "20Gi")
	settled.Lacks("PersistentVolumeClaim/data-db-3")
}

func TestSettleFromLearnsFromClaims(t *testing.T) {
	t.Run("of a growth that was reverted", func(t *testing.T) {
		r := NewRepo(t, Database("10Gi", Expand))
		r.Settle(Database("10Gi", Expand), Cluster(t, Database("10Gi"), "30Gi", "30Gi"))
		r.Refuses(Database("20Gi", Expand), "recorded at 30Gi")
		r.Build(Database("30Gi", Expand)).Has("PersistentVolumeClaim/data-db-0", SizeOf, "30Gi")
	})
	t.Run("of a growth that never shipped", func(t *testing.T) {
		r := NewRepo(t, Database("10Gi", Expand))
		r.Build(Database("300Gi", Expand))
		r.Refuses(Database("30Gi", Expand), "--from")
		r.Settle(Database("30Gi", Expand), Cluster(t, Database("10Gi"), "10Gi", "10Gi"))
		r.Build(Database("30Gi", Expand)).Has("PersistentVolumeClaim/data-db-0", SizeOf, "30Gi")
	})
}

func TestGrownClaimsFollowTheOrdinalsAndOutliveTheirManifests(t *testing.T) {
	const fromFive = "ordinals: {start: 5}"
	out := NewRepo(t, ChartStatefulSet("1Gi", fromFive)).Build(ChartStatefulSet("2Gi", fromFive))
	out.Lacks("PersistentVolumeClaim/data-db-0")
	out.Has("PersistentVolumeClaim/data-db-5", SyncOptions, "Delete=false,Prune=false")
	out.Has("PersistentVolumeClaim/data-db-5", FluxPrune, "disabled")
}

func TestAutoAsksNoClaimToShrink(t *testing.T) {
	r := NewRepo(t, Database("30Gi"))
	r.Ship(Database("10Gi"))
	out := r.Build(Database("20Gi"))
	out.Lacks("PersistentVolumeClaim/data-db-0")
	out.Warns("some have 30Gi")
}

func TestClaimsOfAnEarlierClassAreRememberedAcrossSettles(t *testing.T) {
	r := NewRepo(t, Database("10Gi"))
	r.Ship(Database("10Gi, storageClassName: fast"))
	r.Ship(Database("10Gi, storageClassName: fast"))
	r.Build(Database("20Gi, storageClassName: fast")).Lacks("PersistentVolumeClaim/data-db-0")
}

func TestNoClaimIsMadeForAPodThatScalingHasRemovedWithItsClaim(t *testing.T) {
	const scaled = "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}"
	config := Workload("db", "type: StatefulSet", scaled, "autoscaling: {minReplicas: 1, maxReplicas: 5}",
		"storage: {data: {mountPath: /data, size: 20Gi}}")
	r := &Repo{T: t}
	r.Settle(config, Cluster(t, config, "10Gi", "10Gi", "10Gi"))
	out := r.Build(config)
	out.Has("PersistentVolumeClaim/data-db-0", SizeOf, "20Gi")
	out.Lacks("PersistentVolumeClaim/data-db-1")
}
