package fn_test

import (
	"fmt"
	"strings"
	"testing"

	"render.gitops.dev/render/pkg/fn"
)

const (
	recreate = "storageChange: recreate"
	fluxSSA  = "metadata.annotations[kustomize.toolkit.fluxcd.io/ssa]"
	policy   = "spec.persistentVolumeClaimRetentionPolicy"
)

func claim(name, size string) string {
	return manifest("v1", "PersistentVolumeClaim", name, "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}")
}

// cluster returns what kubectl get prints for a render of config, and for the claims of db at these sizes.
func cluster(t *testing.T, config string, sizes ...string) fn.SettleOptions {
	text := render(t, config).stream()
	for ordinal, size := range sizes {
		text += claim(fmt.Sprint("data-db-", ordinal), size)
	}
	return fn.SettleOptions{Live: new(fn.Parse("live.yaml", []byte(text)))}
}

func TestAutoArmsAndGrowsTheClaims(t *testing.T) {
	r := newRepo(t, db("10Gi"))
	armed := r.build(db("20Gi"))
	armed.has("StatefulSet/db", template+"."+sizeOf, "20Gi")
	armed.has("PersistentVolumeClaim/data-db-1", sizeOf, "20Gi")
	armed.has("PersistentVolumeClaim/data-db-1", fluxSSA, "Ignore")
	armed.warns("cannot expand, set storageChange: recreate")

	for range 2 {
		r.settle(db("20Gi"), fn.SettleOptions{})
		settled := r.build(db("20Gi"))
		settled.has("PersistentVolumeClaim/data-db-1", sizeOf, "20Gi")
		settled.has("PersistentVolumeClaim/data-db-1", fluxSSA, "")
	}
	r.build(armed.stream()).has("PersistentVolumeClaim/data-db-1", fluxSSA, "")
	r.build(db("20Gi", recreate)).lacks("PersistentVolumeClaim/data-db-0")

	r.settle(db("20Gi"), cluster(t, db("20Gi"), "20Gi", "10Gi"))
	r.build(db("20Gi")).has("PersistentVolumeClaim/data-db-1", sizeOf, "20Gi")
	r.settle(db("20Gi"), cluster(t, db("20Gi"), "20Gi", "20Gi"))
	r.build(db("20Gi")).lacks("PersistentVolumeClaim/data-db-1")
}

func TestAutoEmitsNoClaimThatTheServerWouldRefuse(t *testing.T) {
	for config, why := range map[string]string{
		db("5Gi"):                          "at their old size",
		db("20Gi, storageClassName: fast"): "another class or mode",
		db("20Gi", recreate):               "auto or expand grows them",
	} {
		out := newRepo(t, db("10Gi")).build(config)
		out.lacks("PersistentVolumeClaim/data-db-0")
		out.warns(why)
	}
	r := newRepo(t, db("30Gi"))
	r.ship(db("10Gi"))
	r.build(db("20Gi")).warns("some have 30Gi")
}

func TestAutoGrowsTheClaimsThatAnAutoscalerIsKnownToHave(t *testing.T) {
	const scaled = "autoscaling: {maxReplicas: 9, metrics: []}"
	r := newRepo(t, db("10Gi", scaled))
	armed := r.build(db("20Gi", scaled))
	armed.warns("comes back at its autoscaler's minReplicas, 1")
	armed.lacks("PersistentVolumeClaim/data-db-1")
	r.settle(db("20Gi", scaled), cluster(t, db("20Gi", scaled), "20Gi", "10Gi", "10Gi"))
	settled := r.build(db("20Gi", scaled))
	settled.has("PersistentVolumeClaim/data-db-2", sizeOf, "20Gi")
	settled.lacks("PersistentVolumeClaim/data-db-3")
}

func TestFluxChangesNoClaimWhileAnyStatefulSetIsArmed(t *testing.T) {
	others := func(size string) string {
		return claim("plain", size) + strings.Replace(db(size, expand), "name: db", "name: other", 1)
	}
	r := newRepo(t, db("1Gi")+others("1Gi"))
	armed := r.build(db("1Gi", "podManagementPolicy: Parallel") + others("2Gi"))
	armed.has("PersistentVolumeClaim/data-other-0", fluxSSA, "Ignore")
	armed.has("PersistentVolumeClaim/plain", fluxSSA, "IfNotPresent")
	r.build(db("1Gi")+others("2Gi")).has("PersistentVolumeClaim/plain", fluxSSA, "")
}

func TestSettleFromLearnsFromClaims(t *testing.T) {
	t.Run("of a growth that was reverted", func(t *testing.T) {
		r := newRepo(t, db("10Gi", expand))
		r.settle(db("10Gi", expand), cluster(t, db("10Gi"), "30Gi", "30Gi"))
		r.refuses(db("20Gi", expand), "recorded at 30Gi")
		r.build(db("30Gi", expand)).has("PersistentVolumeClaim/data-db-0", sizeOf, "30Gi")
	})
	t.Run("of a growth that never shipped", func(t *testing.T) {
		r := newRepo(t, db("10Gi", expand))
		r.build(db("300Gi", expand))
		r.refuses(db("30Gi", expand), "--from")
		r.settle(db("30Gi", expand), cluster(t, db("10Gi"), "10Gi", "10Gi"))
		r.build(db("30Gi", expand)).has("PersistentVolumeClaim/data-db-0", sizeOf, "30Gi")
	})
}

func TestNoEditSkipsValidation(t *testing.T) {
	annotated := strings.Replace(db("10Gi"), "shop}", "shop, annotations: {render.gitops.dev/claim-sizes: data=0}}", 1)
	r := newRepo(t, db("10Gi"))
	r.refuses(annotated, "is written by render")
	patched := db("10Gi", "patches: {StatefulSet: {metadata: {annotations: {render.gitops.dev/claim-sizes: data=0}}}}")
	r.refuses(patched, "storage")
	local := manifest("v1", "Service", `s, annotations: {config.kubernetes.io/local-config: "true"}`, "spec: {ports: [{port: 0}]}")
	r.build(db("10Gi") + local)
	r.refuses(db("20Gi")+local, "Service shop/s")
}
