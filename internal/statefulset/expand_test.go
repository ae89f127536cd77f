package statefulset_test

import (
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
)

func TestExpand(t *testing.T) {
	r := NewRepo(t, Database("10Gi", Expand))
	grown := r.Build(Database("20Gi", Expand))
	grown.Has("StatefulSet/db", ArmedFor, "")
	grown.Has("StatefulSet/db", FirstTemplate+"."+SizeOf, "10Gi")
	grown.Has("PersistentVolumeClaim/data-db-1", SizeOf, "20Gi")
	grown.Has("PersistentVolumeClaim/data-db-1", SyncOptions, "Delete=false,Prune=false")
	grown.Lacks("PersistentVolumeClaim/data-db-2")
	r.Refuses(Database("15Gi", Expand), "cannot shrink to 15Gi")
	r.Refuses(Database("10Gi", Expand), "cannot shrink to 10Gi")
	r.Refuses(Database("20Gi", Expand, "podManagementPolicy: Parallel"), "cannot grow to 20Gi while")
	r.Refuses(Database("20Gi", Expand, "autoscaling: {maxReplicas: 3}"), "cannot go with autoscaling")

	r.Ship(Database("20Gi", Expand))
	r.Build(Database("20Gi", Expand)).Has("PersistentVolumeClaim/data-db-0", SizeOf, "20Gi")
	r.Build(Database("20Gi")).Has("StatefulSet/db", ArmedFor, "")
	armed := r.Build(Database("20Gi, storageClassName: fast", Expand))
	armed.Has("StatefulSet/db", FirstTemplate+"."+SizeOf, "20Gi")
	armed.Lacks("PersistentVolumeClaim/data-db-0")
	r.Ship(Database("20Gi, storageClassName: fast", Expand))
	r.Refuses(Database("30Gi, storageClassName: fast", Expand), "another class or mode")
}

func TestExpandKnowsOfClaimsLargerThanTheirTemplate(t *testing.T) {
	r := NewRepo(t, Database("20Gi"))
	r.Ship(Database("10Gi"))
	r.Build(Database("10Gi", Expand))
	r.Refuses(Database("15Gi", Expand), "recorded at 20Gi")
}

func TestExpandDoesNotPassOverAClaimOfTheInput(t *testing.T) {
	claim := Manifest("v1", "PersistentVolumeClaim", "data-db-0",
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}")
	NewRepo(t, Database("10Gi", Expand)+claim).Refuses(Database("20Gi", Expand)+claim,
		"data-db-0: spec.resources.requests.storage: must be 20Gi")
}
