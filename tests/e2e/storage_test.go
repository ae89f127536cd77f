package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// db returns a StatefulSet of two replicas with one claim each. A line of more replaces the usual one of its field.
func (a *app) db(size string, more ...string) string {
	spec := more
	for _, line := range []string{
		"type: StatefulSet",
		"image: example.com/db:1",
		"replicas: 2",
		"storage: {data: {mountPath: /data, size: " + size + "}}",
	} {
		field, _, _ := strings.Cut(line, " ")
		if !slices.ContainsFunc(more, func(own string) bool { return strings.HasPrefix(own, field) }) {
			spec = append(spec, line)
		}
	}
	return a.workload("db", spec...)
}

// recreates fails the test unless step gives the StatefulSet a new UID and its claims none.
func (a *app) recreates(what string, step func()) {
	a.Helper()
	before := a.sets()
	claims := a.claims()
	step()
	if len(a.sets()) != 1 || maps.Equal(a.sets(), before) {
		a.Fatalf("%s did not recreate the StatefulSet", what)
	}
	same(a.T, "claims after "+what, a.claims(), claims)
}

// keeps fails the test if step gives the StatefulSet or a claim a new UID.
func (a *app) keeps(what string, step func()) {
	a.Helper()
	before := a.sets()
	claims := a.claims()
	step()
	same(a.T, "StatefulSet after "+what, a.sets(), before)
	same(a.T, "claims after "+what, a.claims(), claims)
}

func (a *app) refuses(config, message string) {
	a.Helper()
	if err := a.try(config); err == nil || !strings.Contains(err.Error(), message) {
		a.Fatalf("got %v, want a refusal with %q", err, message)
	}
}

func TestAResizeRecreatesOnceAndGrowsTheClaims(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		other := func(level string) string {
			return a.workload("web", "image: example.com/web:1", "config: {LEVEL: "+level+"}")
		}
		a.ship(a.db("10Gi") + other("info"))
		a.keeps("the same size in other units", func() { a.ship(a.db("10240Mi") + other("info")) })
		a.recreates("the resize", func() { a.ship(a.db("20Gi") + other("info")) })
		pods := a.pods()
		a.keeps("a sync with no change", a.sync)
		same(t, "pods", a.pods(), pods)
		a.keeps("an edit to another object", func() { a.ship(a.db("20Gi") + other("debug")) })
		a.keeps("an image bump", func() { a.ship(a.db("20Gi", "image: example.com/db:2") + other("debug")) })
		pods = a.pods()
		a.keeps("settle", func() { a.settle(); a.sync() })
		if a.isArmed() || a.pods()["db-0"] != pods["db-0"] {
			t.Fatal("settle must disarm, and restart nothing")
		}
		same(t, "sizes", a.sizes(), map[string]string{"data-db-0": "20Gi", "data-db-1": "20Gi"})
		a.keeps("the claims leaving the output", func() { a.settle(a.fromCluster()...); a.sync() })
		if slices.ContainsFunc(a.rendered(), func(o *manifest) bool { return o.GetKind() == "PersistentVolumeClaim" }) {
			t.Fatal("claims that have grown are still emitted")
		}
	})
}

func TestSkippedCommitsAndRevertsStillRecreate(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.ship(a.db("10Gi"))
		a.recreates("three commits in one sync", func() {
			a.commit(a.db("20Gi"))
			a.commit(a.db("30Gi"))
			a.ship(a.db("30Gi", "image: example.com/db:2"))
		})
		a.settle()
		a.sync()
		a.recreates("the resize", func() { a.ship(a.db("40Gi")) })
		a.revert()
		a.settle(a.fromCluster()...) // under Argo CD the claims have grown, and cannot go back
		a.recreates("git revert", a.sync)
		a.keeps("the sync after that", a.sync)
	})
}

func TestExpandGrowsClaimsInPlace(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		expand := "storageChange: expand"
		a.ship(a.db("10Gi", expand))
		pods := a.pods()
		a.keeps("growth", func() { a.ship(a.db("20Gi", expand)) })
		same(t, "pods", a.pods(), pods)
		same(t, "sizes", a.sizes(), map[string]string{"data-db-0": "20Gi", "data-db-1": "20Gi"})
		a.refuses(a.db("15Gi", expand), "cannot shrink")
		a.settle()

		// Flux applies claims after StatefulSets, so it may meet a new one while that is Pending, and retry.
		a.commit(a.db("20Gi", expand, "replicas: 3"))
		eventually(t, "the scale-up is applied", func() bool { return a.trySync() == nil })
		same(t, "sizes", a.sizes(), map[string]string{"data-db-0": "20Gi", "data-db-1": "20Gi", "data-db-2": "20Gi"})
		a.keeps("scaling down", func() { a.ship(a.db("20Gi", expand, "replicas: 1")) })
		a.keeps("scaling up again", func() { a.ship(a.db("20Gi", expand, "replicas: 3")) })
		a.keeps("a switch of mode", func() { a.ship(a.db("20Gi", "replicas: 3")) })
		a.recreates("another change", func() { a.ship(a.db("20Gi", expand, "replicas: 3", "podManagementPolicy: Parallel")) })
	})
}

func TestDiscardReplacesTheClaims(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		discard := "storageChange: discard"
		fresh := func(size string) {
			t.Helper()
			old := a.claims()
			a.ship(a.db(size, discard))
			for name, uid := range a.claims() {
				if a.sizes()[name] != size || slices.Contains(slices.Collect(maps.Values(old)), uid) || len(a.claims()) != 2 {
					t.Fatalf("want two fresh claims of %s, got %v after %v", size, a.sizes(), old)
				}
			}
			a.settle()
		}
		a.ship(a.db("10Gi"))
		a.keeps("the switch of mode", func() { a.ship(a.db("10Gi", discard)) })
		fresh("5Gi")
		a.keeps("settle", a.sync)
		a.ship(a.db("", discard, "storage: {data: {mountPath: /data}}"))
		if len(a.claims()) > 0 || len(a.pods()) != 2 {
			t.Fatalf("on an emptyDir: claims %v, pods %v", a.claims(), a.pods())
		}
		a.settle()
		fresh("7Gi")
		if len(a.claims()) != 2 {
			t.Fatalf("back on claims: %v", a.claims())
		}
	})
}

const deletePolicy = "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"

func TestADeletePolicyBlocksArmingUntilItIsOutOfTheCluster(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.ship(a.db("10Gi"))
		a.refuses(a.db("20Gi", deletePolicy), "would destroy its claims")
		a.ship(a.db("10Gi", deletePolicy))
		a.refuses(a.db("20Gi"), "would destroy its claims")
		a.commit(a.db("10Gi"))
		a.refuses(a.db("20Gi"), "would destroy its claims")
		a.sync()
		a.settle()
		a.recreates("the resize", func() { a.ship(a.db("20Gi")) })
	})
}

// git revert takes the Delete policy out of the lock too, while the cluster has it until the next sync.
func TestTheGateStopsARevertOfADeletePolicy(t *testing.T) {
	t.Parallel()
	a := newApp(t, new(flux))
	a.ship(a.db("10Gi"))
	a.ship(a.db("10Gi", deletePolicy))
	a.revert()
	if a.gate("HEAD~") == nil {
		t.Fatal("the gate passes the revert")
	}
	a.settle(a.fromCluster()...)
	check(t, a.gate("HEAD~2"))
	a.refuses(a.db("20Gi"), "would destroy its claims")
}

func TestARevertOfAResizeRecreatesOnceMore(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.ship(a.db("10Gi"))
		a.recreates("the resize", func() { a.ship(a.db("20Gi")) })
		a.recreates("git revert", func() { a.revert(); a.sync() })
	})
}

func TestRecreateLeavesTheClaimsAtTheirSize(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.ship(a.db("10Gi"))
		a.recreates("the resize", func() { a.ship(a.db("20Gi", "storageChange: recreate")) })
		a.keeps("settle", func() { a.settle(); a.sync() })
		same(t, "sizes", a.sizes(), map[string]string{"data-db-0": "10Gi", "data-db-1": "10Gi"})
	})
}

func TestAResizeOnAClassThatCannotExpandLosesNothing(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		rigid := ", storageClassName: " + rigidClass
		a.ship(a.db("10Gi" + rigid))
		claims := a.claims()
		a.commit(a.db("20Gi" + rigid))
		err := a.trySync()
		if _, isFlux := applier.(*flux); isFlux {
			check(t, err)
			a.settle()
			a.keeps("the growth that is refused", func() { err = a.trySync() })
		}
		if err == nil || !strings.Contains(err.Error(), "must support resize") || len(a.sets()) != 1 || len(a.pods()) != 2 {
			t.Fatalf("want the growth refused and the StatefulSet in place; got %v, %v, %v", err, a.sets(), a.pods())
		}
		a.ship(a.db("20Gi"+rigid, "storageChange: recreate"))
		same(t, "claims", a.claims(), claims)
	})
}

func TestGrowthThatIsRefusedDoesNotStrandAnotherArmedStatefulSet(t *testing.T) {
	t.Parallel()
	a := newApp(t, new(flux))
	wiki := func(size string) string {
		return a.workload("wiki", "image: example.com/a:1",
			"storage: {pages: {mountPath: /p, storageClassName: "+rigidClass+", size: "+size+"}}")
	}
	a.ship(a.db("1Gi") + wiki("1Gi"))
	a.recreates("the change", func() { a.ship(a.db("1Gi", "podManagementPolicy: Parallel") + wiki("2Gi")) })
}

func TestARevertedGrowthIsFoundAgainBySettleFrom(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		const expand = "storageChange: expand"
		a.ship(a.db("10Gi", expand))
		a.ship(a.db("30Gi", expand))
		a.keeps("the revert", func() { a.revert(); a.sync() })
		a.settle(a.fromCluster()...)
		a.refuses(a.db("20Gi", expand), "recorded at 30Gi")
		a.keeps("growing on", func() { a.ship(a.db("40Gi", expand)) })
		same(t, "sizes", a.sizes(), map[string]string{"data-db-0": "40Gi", "data-db-1": "40Gi"})
	})
}

func TestSettleFromTheClusterArmsOnlyWhatChanged(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		config := func(size string) string {
			return a.db(size) + a.workload("bare", "type: StatefulSet", "image: example.com/a:1") +
				a.workload("rich", "type: StatefulSet", "image: example.com/a:1", "podManagementPolicy: Parallel",
					"storage: {a: {mountPath: /a, size: 1024Mi, storageClassName: fast, labels: {k: v}, annotations: {k: v}}, "+
						"b: {mountPath: /b, size: 1G, accessModes: [ReadWriteMany]}}")
		}
		a.ship(config("10Gi"))
		lock := read(t, a.dir, "app.yaml.lock")
		run(t, a.dir, "git", "rm", "-q", "app.yaml.lock")
		a.settle(a.fromCluster()...)
		if a.isArmed() || read(t, a.dir, "app.yaml.lock") != lock {
			t.Fatalf("the lock from the cluster differs:\n%s\nwant:\n%s", read(t, a.dir, "app.yaml.lock"), lock)
		}
		a.commit(config("20Gi"))
		a.settle(a.fromCluster()...)
		if !a.isArmed() {
			t.Fatal("settle --from disarmed a change that has not shipped")
		}
		a.sync()
		a.settle(a.fromCluster()...)
		if a.isArmed() {
			t.Fatal("settle --from left a shipped change armed")
		}
	})
}
