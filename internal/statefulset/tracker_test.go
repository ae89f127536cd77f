package statefulset_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestWhatArms(t *testing.T) {
	for config, reason := range map[string]string{
		Database("20Gi"):                                      "volumeClaimTemplates[data] storage 10Gi -> 20Gi",
		Database("10G"):                                       "volumeClaimTemplates[data] storage 10Gi -> 10G",
		Database(`10Gi, storageClassName: ""`):                `volumeClaimTemplates[data] storageClassName (none) -> ""`,
		Database("10Gi}, logs: {mountPath: /l, size: 1Gi"):    "volumeClaimTemplates[logs] added",
		Workload("db", "type: StatefulSet"):                   "volumeClaimTemplates[data] removed",
		Database("10Gi", "podManagementPolicy: Parallel"):     "podManagementPolicy (none) -> Parallel",
		Database("10Gi", "serviceName: other"):                "serviceName db-headless -> other",
		Database("10240Mi"):                                   "",
		Database("10737418240"):                               "",
		Database("10Gi", "podManagementPolicy: OrderedReady"): "",
		Database("10Gi", Expand):                              "",
		Database("10Gi", Discard):                             "",
		Database("10Gi", "image: example.com/a:2"):            "",
	} {
		out := NewRepo(t, Database("10Gi")).Build(config)
		out.Has("StatefulSet/db", ArmedFor, reason)
		if reason == "" {
			out.Has("StatefulSet/db", SyncOptions, "PruneLast=true,ServerSideApply=false")
			continue
		}
		out.Has("StatefulSet/db", SyncOptions, "Force=true,PruneLast=true,ServerSideApply=false")
		out.Has("StatefulSet/db", "metadata.annotations[kustomize.toolkit.fluxcd.io/force]", "enabled")
		out.Warns("all its pods stop at once. Its claims are kept")
	}
}

func TestDiscard(t *testing.T) {
	r := NewRepo(t, Database("10Gi"))
	same := r.Build(Database("10Gi", Discard))
	same.Has("StatefulSet/db", FirstTemplate+".metadata.name", "data")
	same.Has("StatefulSet/db", "spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "Delete")
	armed := r.Build(Database("5Gi", Discard))
	armed.Warns("It starts on empty volumes")
	name := armed.At("StatefulSet/db", FirstTemplate+".metadata.name")
	armed.Has("StatefulSet/db", MainContainer+".volumeMounts[0].name", name)
	if name == "data" {
		t.Fatal("the claim kept its name")
	}
	r.Ship(Database("5Gi", Discard))
	r.Build(Database("5120Mi", Discard)).Has("StatefulSet/db", ArmedFor, "")
	r.Ship(Database("5Gi"))
	r.Build(Database("6Gi")).Has("StatefulSet/db", FirstTemplate+".metadata.name", name)
}

func TestTheOldTypeOfAHandoverIsNeverArmed(t *testing.T) {
	out := NewRepo(t, Workload("db", "type: StatefulSet", "podManagementPolicy: Parallel")).Build(Workload("db",
		"handoverFrom: StatefulSet"))
	out.Has("StatefulSet/db", ArmedFor, "")
	out.Has("StatefulSet/db", "spec.podManagementPolicy", "Parallel")
	NewRepo(t, Database("10Gi")).Refuses(Workload("db", "handoverFrom: StatefulSet"), "has claims in the lock")
}

func TestAMissingStatefulSet(t *testing.T) {
	r := NewRepo(t, Database("10Gi")+Workload("other", "type: StatefulSet", "storage: {d: {mountPath: /d, size: 1Gi}}")+
		Workload("stateless", "type: StatefulSet"))
	r.Refuses(Database("20Gi"), "render settle --forget shop/other")
	// A broken Workload is not a missing one.
	r.Refuses(Database("10Gi", "imagePullPolicy: Always")+Workload("other"), "spec.image")
	r.Settle(Database("20Gi"), fn.SettleOptions{Forget: []string{"shop/other"}})
	if r.Build(Database("20Gi")).At("StatefulSet/db", ArmedFor) == "" {
		t.Error("--forget disarmed another StatefulSet")
	}
}

func TestClaimsAddedSinceTheLastSettleAreProtectedToo(t *testing.T) {
	r := NewRepo(t, Workload("db", "type: StatefulSet"))
	r.Build(Database("10Gi", Discard))
	r.Refuses(Database("10Gi"), "would destroy its claims")
	r.Refuses(Workload("db2", "type: StatefulSet"), "has claims and is missing")
}

func TestForceOptionsThatAUserWroteStay(t *testing.T) {
	const forced = "db, annotations: {argocd.argoproj.io/sync-options: Force=true}}"
	config := strings.Replace(ChartStatefulSet("1Gi", ""), "db}", forced, 1)
	got := NewRepo(t, config).Build(config).At("StatefulSet/db", SyncOptions)
	if !strings.Contains(got, "Force=true") {
		t.Errorf("the options are %q", got)
	}
}

func TestAnEncryptedStatefulSetIsRefusedWhereItWouldBeArmed(t *testing.T) {
	const sops = "sops: {mac: m}\n"
	r := NewRepo(t, ChartStatefulSet("1Gi", "")+sops)
	r.Refuses(ChartStatefulSet("2Gi", "")+sops, "render cannot arm it")
}
