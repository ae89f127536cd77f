package fn_test

import (
	"strings"
	"testing"

	"render.gitops.dev/render/pkg/fn"
)

const (
	expand, discard = "storageChange: expand", "storageChange: discard"
	deletes         = "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"
	template        = "spec.volumeClaimTemplates[0]"
	sizeOf          = "spec.resources.requests.storage"
)

// db returns a StatefulSet with one claim. size may go on with more of the claim's fields.
func db(size string, more ...string) string {
	return workload("db", append(more, "type: StatefulSet", "replicas: 2", "storage: {data: {mountPath: /data, size: "+size+"}}")...)
}

// repo carries a lock from one render to the next.
type repo struct {
	t    *testing.T
	lock []byte
}

func newRepo(t *testing.T, config string) *repo {
	r := &repo{t: t}
	r.build(config)
	return r
}

// build is build -o. It also shows that running it again changes nothing, nor does a second pass, with the lock or without.
func (r *repo) build(config string) rendered {
	r.t.Helper()
	out := renderWith(r.t, config, fn.Options{Lock: r.lock, Record: true})
	r.lock = out.Lock()
	if again := renderWith(r.t, config, fn.Options{Lock: r.lock, Record: true}); again.everything() != out.everything() {
		r.t.Fatalf("a second run gave:\n%s\nafter:\n%s", again.everything(), out.everything())
	}
	for _, lock := range [][]byte{r.lock, nil} {
		if again := renderWith(r.t, out.stream(), fn.Options{Lock: lock}).stream(); again != out.stream() {
			r.t.Fatalf("a second pass gave:\n%s\nafter:\n%s", again, out.stream())
		}
	}
	return out
}

func (r *repo) settle(config string, how fn.SettleOptions) {
	r.t.Helper()
	s, err := fn.Settle(fn.Parse("in.yaml", []byte(config)), fn.Options{Lock: r.lock}, how)
	if err != nil {
		r.t.Fatal(err)
	}
	r.lock = s.Lock
}

func (r *repo) ship(config string) {
	r.t.Helper()
	r.build(config)
	r.settle(config, fn.SettleOptions{})
}

func (r *repo) refuses(config, want string) {
	r.t.Helper()
	refuses(r.t, config, fn.Options{Lock: r.lock, Record: true}, want)
}

func TestWhatArms(t *testing.T) {
	for config, reason := range map[string]string{
		db("20Gi"):                       "volumeClaimTemplates[data] storage 10Gi -> 20Gi",
		db("10G"):                        "volumeClaimTemplates[data] storage 10Gi -> 10G",
		db(`10Gi, storageClassName: ""`): `volumeClaimTemplates[data] storageClassName (none) -> ""`,
		db("10Gi}, logs: {mountPath: /l, size: 1Gi"):    "volumeClaimTemplates[logs] added",
		workload("db", "type: StatefulSet"):             "volumeClaimTemplates[data] removed",
		db("10Gi", "podManagementPolicy: Parallel"):     "podManagementPolicy (none) -> Parallel",
		db("10Gi", "serviceName: other"):                "serviceName db-headless -> other",
		db("10240Mi"):                                   "",
		db("10737418240"):                               "",
		db("10Gi", "podManagementPolicy: OrderedReady"): "",
		db("10Gi", expand):                              "",
		db("10Gi", discard):                             "",
		db("10Gi", "image: example.com/a:2"):            "",
	} {
		out := newRepo(t, db("10Gi")).build(config)
		if out.has("StatefulSet/db", armedFor, reason); reason == "" {
			out.has("StatefulSet/db", syncOptions, "PruneLast=true,ServerSideApply=false")
			continue
		}
		out.has("StatefulSet/db", syncOptions, "Force=true,PruneLast=true,ServerSideApply=false")
		out.has("StatefulSet/db", "metadata.annotations[kustomize.toolkit.fluxcd.io/force]", "enabled")
		out.warns("all its pods stop at once. Its claims are kept")
	}
}

func TestUsersOptionsWinUnlessTheyDefeatArming(t *testing.T) {
	with := func(size, options string, more ...string) string {
		return strings.Replace(db(size, more...), "shop}", "shop, annotations: {"+options+"}}", 1)
	}
	const serverSide = "argocd.argoproj.io/sync-options: 'ServerSideApply=true, PruneLast=false'"
	r := newRepo(t, db("10Gi"))
	r.build(with("10Gi", serverSide)).has("StatefulSet/db", syncOptions, "PruneLast=false,ServerSideApply=true")
	r.refuses(with("20Gi", serverSide), "ServerSideApply=true would keep")
	r.refuses(with("20Gi", "kustomize.toolkit.fluxcd.io/force: disabled"), "disabled would keep")
	r.build(db("10Gi", "argoReplace: true")).has("StatefulSet/db", syncOptions, "PruneLast=true,ServerSideApply=false")
	armed := r.build(db("20Gi", "argoReplace: true"))
	armed.has("StatefulSet/db", syncOptions, "Force=true,PruneLast=true,Replace=true,ServerSideApply=false")
	r.settle(db("20Gi"), fn.SettleOptions{})
	r.build(armed.stream()).has("StatefulSet/db", syncOptions, "PruneLast=true,ServerSideApply=false")
}

func TestADeletePolicy(t *testing.T) {
	r := newRepo(t, db("10Gi"))
	refuses(t, db("10Gi", deletes), fn.Options{Lock: r.lock}, "Record it first")
	r.refuses(db("20Gi", deletes), "any failed sync would destroy its claims")
	r.refuses(workload("db", "type: StatefulSet", deletes), "any failed sync would destroy its claims")
	r.build(db("10Gi", deletes))
	r.build(db("10Gi"))
	r.refuses(db("20Gi"), "since the cluster has Delete")
	r.ship(db("10Gi"))
	r.build(db("20Gi"))
}

func TestExpand(t *testing.T) {
	r := newRepo(t, db("10Gi", expand))
	grown := r.build(db("20Gi", expand))
	grown.has("StatefulSet/db", armedFor, "")
	grown.has("StatefulSet/db", template+"."+sizeOf, "10Gi")
	grown.has("PersistentVolumeClaim/data-db-1", sizeOf, "20Gi")
	grown.has("PersistentVolumeClaim/data-db-1", syncOptions, "Delete=false,Prune=false")
	grown.lacks("PersistentVolumeClaim/data-db-2")
	r.refuses(db("15Gi", expand), "cannot shrink to 15Gi")
	r.refuses(db("10Gi", expand), "cannot shrink to 10Gi")
	r.refuses(db("20Gi", expand, "podManagementPolicy: Parallel"), "cannot grow to 20Gi while")
	r.refuses(db("20Gi", expand, "autoscaling: {maxReplicas: 3}"), "cannot go with autoscaling")

	r.ship(db("20Gi", expand))
	r.build(db("20Gi", expand)).has("PersistentVolumeClaim/data-db-0", sizeOf, "20Gi")
	r.build(db("20Gi")).has("StatefulSet/db", armedFor, "")
	armed := r.build(db("20Gi, storageClassName: fast", expand))
	armed.has("StatefulSet/db", template+"."+sizeOf, "20Gi")
	armed.lacks("PersistentVolumeClaim/data-db-0")
	r.ship(db("20Gi, storageClassName: fast", expand))
	r.refuses(db("30Gi, storageClassName: fast", expand), "another class or mode")
}

func TestExpandKnowsOfClaimsLargerThanTheirTemplate(t *testing.T) {
	r := newRepo(t, db("20Gi"))
	r.ship(db("10Gi"))
	r.build(db("10Gi", expand))
	r.refuses(db("15Gi", expand), "recorded at 20Gi")
}

func TestDiscard(t *testing.T) {
	r := newRepo(t, db("10Gi"))
	same := r.build(db("10Gi", discard))
	same.has("StatefulSet/db", template+".metadata.name", "data")
	same.has("StatefulSet/db", "spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "Delete")
	armed := r.build(db("5Gi", discard))
	armed.warns("It starts on empty volumes")
	name := armed.at("StatefulSet/db", template+".metadata.name")
	if armed.has("StatefulSet/db", app+".volumeMounts[0].name", name); name == "data" {
		t.Fatal("the claim kept its name")
	}
	r.ship(db("5Gi", discard))
	r.build(db("5120Mi", discard)).has("StatefulSet/db", armedFor, "")
	r.ship(db("5Gi"))
	r.build(db("6Gi")).has("StatefulSet/db", template+".metadata.name", name)
}

func TestTheOldTypeOfAHandoverIsNeverArmed(t *testing.T) {
	out := newRepo(t, workload("db", "type: StatefulSet", "podManagementPolicy: Parallel")).build(workload("db", "handoverFrom: StatefulSet"))
	out.has("StatefulSet/db", armedFor, "")
	out.has("StatefulSet/db", "spec.podManagementPolicy", "Parallel")
	newRepo(t, db("10Gi")).refuses(workload("db", "handoverFrom: StatefulSet"), "has claims in the lock")
}

func TestAMissingStatefulSet(t *testing.T) {
	r := newRepo(t, db("10Gi")+workload("other", "type: StatefulSet", "storage: {d: {mountPath: /d, size: 1Gi}}")+workload("stateless", "type: StatefulSet"))
	r.refuses(db("20Gi"), "render settle --forget shop/other")
	r.refuses(db("10Gi", "imagePullPolicy: Always")+workload("other"), "spec.image") // a broken Workload is not a missing one
	r.settle(db("20Gi"), fn.SettleOptions{Forget: []string{"shop/other"}})
	if r.build(db("20Gi")).at("StatefulSet/db", armedFor) == "" {
		t.Error("--forget disarmed another StatefulSet")
	}
}

func TestSettleFromMatchesAUniqueNameWhereThereIsNoNamespace(t *testing.T) {
	config := strings.Replace(db("20Gi"), ", namespace: shop", "", 1)
	cluster := func(namespaces ...string) fn.SettleOptions {
		var text string
		for _, namespace := range namespaces {
			text += "---\n" + render(t, strings.Replace(db("10Gi")+workload("foreign", "type: StatefulSet"), "shop", namespace, 2)).stream()
		}
		return fn.SettleOptions{Live: new(fn.Parse("live.yaml", []byte(text)))}
	}
	r := &repo{t: t}
	if r.settle(config, cluster("a")); r.build(config).at("StatefulSet/db", armedFor) == "" || strings.Contains(string(r.lock), "foreign") {
		t.Errorf("the lock is:\n%s", r.lock)
	}
	if _, err := fn.Settle(fn.Parse("in.yaml", []byte(config)), fn.Options{}, cluster("a", "b")); err == nil || !strings.Contains(err.Error(), "matches both a/db and b/db") {
		t.Errorf("got %v", err)
	}
}

func TestAnImmutableImageSetCannotBeEdited(t *testing.T) {
	config := func(spec string) string {
		return manifest("render.gitops.dev/v1alpha1", "ImageSet", "default", "spec: {"+spec+"}") + workload("a", "imageFrom: a")
	}
	r := newRepo(t, config("immutable: true, images: {a: one}"))
	r.build(config("images: {a: one}, immutable: yes"))
	r.refuses(config("immutable: true, images: {a: two}"), "is immutable")
	r.refuses(config("images: {a: one}"), "is immutable")
	r.settle(config("images: {a: two}"), fn.SettleOptions{Forget: []string{"ImageSet/shop/default"}})
	r.build(config("images: {a: two}"))
}

func TestTheLockMayBeAnItemOfTheInput(t *testing.T) {
	lock := string(newRepo(t, db("10Gi")).lock)
	out := render(t, lock+db("20Gi"))
	out.has("StatefulSet/db", armedFor, "volumeClaimTemplates[data] storage 10Gi -> 20Gi")
	out.lacks("Lock/render")
	refuses(t, lock+db("20Gi"), fn.Options{Lock: newRepo(t, db("5Gi")).lock}, "a render has one lock")
}

func TestClaimsAddedSinceTheLastSettleAreProtectedToo(t *testing.T) {
	r := newRepo(t, workload("db", "type: StatefulSet"))
	r.build(db("10Gi", discard))
	r.refuses(db("10Gi"), "would destroy its claims")
	r.refuses(workload("db2", "type: StatefulSet"), "has claims and is missing")
}

func TestForgetSparesAnArmedStatefulSet(t *testing.T) {
	r := newRepo(t, db("10Gi"))
	r.settle(db("20Gi"), fn.SettleOptions{Forget: []string{"shop/db"}})
	r.build(db("20Gi")).has("StatefulSet/db", armedFor, "volumeClaimTemplates[data] storage 10Gi -> 20Gi")
}

func TestExpandDoesNotPassOverAClaimOfTheInput(t *testing.T) {
	claim := manifest("v1", "PersistentVolumeClaim", "data-db-0", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}")
	newRepo(t, db("10Gi", expand)+claim).refuses(db("20Gi", expand)+claim, "data-db-0: spec.resources.requests.storage: must be 20Gi")
}
