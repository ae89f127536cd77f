package e2e

import (
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"filippo.io/age"
	"k8s.io/apimachinery/pkg/types"
)

func newChain(t *testing.T, flags ...string) (*app, *flux) {
	t.Parallel()
	f := new(flux)
	a := newApp(t, f)
	a.useChain(flags...)
	return a, f
}

func (a *app) deployments() map[string]types.UID {
	return uids(a.T, a.namespace, "apps/v1", "Deployment")
}

func (a *app) wiki(more ...string) string {
	return a.workload("wiki", append(more, "image: example.com/a:1", "storage: {pages: {mountPath: /p, size: 1Gi}}")...)
}

func (a *app) ownNamespace() string {
	return "---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + a.namespace + "}}\n"
}

func TestMovingToALaterFluxLevelDeletesNoData(t *testing.T) {
	a, _ := newChain(t)
	stays := a.manifest("v1", "ConfigMap", `stays, annotations: {render.gitops.dev/run-level: "10"}`)
	ship := func(level string) {
		a.ship(a.ownNamespace() + stays + a.db("1Gi", level, deletePolicy) + a.wiki(level))
	}
	ship("runLevel: 10")
	claims := a.claims()
	before := a.deployments()
	ship("runLevel: 20")
	if maps.Equal(a.deployments(), before) {
		t.Error("Flux did not delete the unprotected Deployment, so this test proves nothing")
	}
	same(t, "claims", a.claims(), claims)
}

func TestAStatefulSetThatMovesToANewEarlierLevelIsNotRecreated(t *testing.T) {
	a, _ := newChain(t)
	a.ship(a.db("1Gi") + a.server())
	for _, level := range []string{"40", "30", "20"} {
		pods := a.pods()
		stays := a.manifest("v1", "ConfigMap", `stays, annotations: {render.gitops.dev/run-level: "40"}`)
		a.keeps("the move to "+level, func() { a.ship(a.db("1Gi", "runLevel: "+level) + a.server() + stays) })
		same(t, "pods", a.pods(), pods)
	}
}

func TestANewJobFinishesBeforeALaterLevelRolls(t *testing.T) {
	a, f := newChain(t)
	a.ship(a.db("1Gi", "runLevel: 40") + a.server("args: [old]"))
	cluster.nodes.hold(a.namespace, true)
	a.commit(a.db("1Gi", "runLevel: 40") + a.server("args: [new]") +
		a.workload("migrate", "type: Job", "runLevel: 45", "image: a"))
	f.publish(a)
	eventually(t, "the Job runs, and level 50 is seen to wait for it", func() bool {
		waiting := run(t, "", "kubectl", "get", "kustomizations", "-n", fluxSystem)
		for line := range strings.Lines(waiting) {
			if strings.HasPrefix(line, a.namespace) && strings.Contains(line, "-45' is not ready") {
				return len(uids(t, a.namespace, "batch/v1", "Job")) == 1
			}
		}
		return false
	})
	const args = "{.spec.template.spec.containers[0].args[0]}"
	if a.get("deployment/server", args) != "old" {
		t.Fatal("level 50 rolled before the Job had finished")
	}
	cluster.nodes.hold(a.namespace, false)
	check(t, f.await(a))
	if a.get("deployment/server", args) != "new" {
		t.Fatal("level 50 did not roll")
	}
}

func TestAFixIsNotStuckBehindABadCommit(t *testing.T) {
	a, f := newChain(t, "--flux-timeout", "30s")
	a.commit(a.workload("web", "image: example.com/web:broken"))
	f.publish(a)
	eventually(t, "the bad commit is applied", func() bool { return len(a.deployments()) == 1 })
	// Without the timeout, Flux would wait longer than this test does.
	a.ship(a.workload("web", "image: example.com/web:2"))
}

func TestAChainOfTheFirstReleaseUpgradesWithNothingRecreated(t *testing.T) {
	t.Parallel()
	f := new(flux)
	a := &app{T: t, dir: newRepo(t), namespace: "released", applier: f, output: "flux"}
	check(t, os.CopyFS(a.dir, os.DirFS(filepath.Join(root, "tests/testdata/released"))))
	check(t, f.sync(a))
	everything := func() map[string]types.UID {
		all := map[string]types.UID{}
		for kind, version := range map[string]string{
			"Pod": "v1", "ConfigMap": "v1", "Service": "v1", "ServiceAccount": "v1", "PersistentVolumeClaim": "v1",
			"StatefulSet": "apps/v1", "Deployment": "apps/v1",
		} {
			for name, uid := range uids(t, a.namespace, version, kind) {
				all[kind+" "+name] = uid
			}
		}
		return all
	}
	before := everything()
	a.useChain()
	a.ship(read(t, a.dir, "app.yaml"))
	same(t, "objects", everything(), before)
	if got := len(f.kustomizations(a)); got != 5 {
		t.Errorf("%d Kustomizations, want the user's, the root and three levels", got)
	}
}

func TestTheStepsForAChangeOfLayoutLoseNothing(t *testing.T) {
	t.Parallel()
	f := new(flux)
	a := newApp(t, f)
	config := a.db("1Gi", deletePolicy) + a.wiki()
	a.ship(config)
	pods := a.pods()
	for _, switchLayout := range []func(){func() { a.useChain() }, func() { a.flags = nil }} {
		switchLayout()
		a.refuses(config, "prune: false")
		f.withoutPruning = true
		f.configure(a)
		check(t, os.RemoveAll(filepath.Join(a.dir, a.output)))
		a.commit(config)
		a.removeChainIfFlat(f)
		a.keeps("the switch", a.sync)
		f.withoutPruning = false
		a.keeps("turning pruning on again", a.sync)
		same(t, "pods", a.pods(), pods)
	}
}

// removeChainIfFlat deletes by hand the Kustomizations that a parent with no pruning leaves behind.
func (a *app) removeChainIfFlat(f *flux) {
	for _, k := range f.kustomizations(a) {
		if a.flags == nil && k.Name != a.namespace {
			run(a.T, "", "kubectl", "delete", "-n", fluxSystem, "kustomization", k.Name)
		}
	}
}

func TestATenantsLevelsHaveOnlyItsRights(t *testing.T) {
	a, f := newChain(t)
	account := a.namespace + "-deployer"
	a.useChain("--flux-service-account", account, "--flux-target-namespace", a.namespace)
	f.more = []string{"serviceAccountName: " + account}
	for _, line := range []string{
		"-n flux-system create serviceaccount " + account,
		"-n flux-system create role " + account + " --verb=* --resource=kustomizations." + fluxGroup,
		"-n flux-system create rolebinding " + account + " --role " + account + " --serviceaccount flux-system:" + account,
		"-n " + a.namespace + " create rolebinding admin --clusterrole admin --serviceaccount flux-system:" + account,
	} {
		run(t, "", append([]string{"kubectl"}, strings.Fields(line)...)...)
	}
	const own = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: own}, data: {a: b}}\n"
	a.commit(own)
	check(t, f.sync(a))
	if a.get("configmap/own", "{.data.a}") != "b" {
		t.Fatal("the ConfigMap is not in the target namespace")
	}
	a.commit(own + "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + account + "}}")
	if err := f.sync(a); err == nil || !strings.Contains(strings.ToLower(err.Error()), "forbidden") {
		t.Fatalf("the tenant made a ClusterRole: %v", err)
	}
}

func TestFluxSubstitutesOnlyWhereAWorkloadAsks(t *testing.T) {
	a, f := newChain(t, "--flux-substitute", "HOME=rewritten", "--flux-substitute-from", "vars")
	_, _ = command("", "kubectl", "-n", fluxSystem, "create", "configmap", "vars", "--from-literal=N=2",
		"--from-literal=SIZE=3Gi")
	asks := strings.Replace(a.db("'${SIZE}'", "replicas: ${N}"), "{name:",
		"{annotations: {"+fluxGroup+"/substitute: enabled}, name:", 1)
	a.commit(asks + a.server(`files: {/run.sh: "echo ${HOME} $$"}`) +
		a.manifest("v1", "ConfigMap", "theirs", `data: {a: "${HOME}"}`))
	check(t, f.sync(a))
	same(t, "sizes", a.sizes(), map[string]string{"data-db-0": "3Gi", "data-db-1": "3Gi"})
	if a.get("configmap/theirs", "{.data.a}") != "rewritten" ||
		!strings.Contains(a.get("configmap/server-files", "{.data}"), "echo ${HOME} $$") {
		t.Fatal("want the passed-through ConfigMap rewritten, and not the generated one")
	}
}

func TestFluxDecryptsASOPSFileFromASecretGenerator(t *testing.T) {
	a, f := newChain(t)
	key, err := age.GenerateX25519Identity()
	check(t, err)
	run(t, "", "kubectl", "-n", fluxSystem, "create", "secret", "generic", a.namespace,
		"--from-literal=key.agekey="+key.String())
	generate := func(field string) error {
		write(t, filepath.Join(a.dir, "src/kustomization.yaml"), "namespace: "+a.namespace+
			"\nsecretGenerator: [{name: login, "+field+": [login.env], options: {disableNameSuffixHash: true}}]")
		a.useChain("--flux-sops-secret", a.namespace)
		_, err := command(a.dir, append([]string{"render", "build", "src", "-o", a.output}, a.flags...)...)
		return err
	}
	write(t, filepath.Join(a.dir, "src/login.env"), "password=hunter2\n")
	run(t, a.dir, "sops", "encrypt", "--age", key.Recipient().String(), "--in-place", "src/login.env")
	if err := generate("envs"); err == nil || !strings.Contains(err.Error(), "SOPS ciphertext that Flux cannot decrypt") {
		t.Fatalf("under envs: %v", err)
	}
	check(t, generate("files"))
	check(t, f.sync(a))
	if got := a.get("secret/login",
		`{.data.login\.env}`); got != base64.StdEncoding.EncodeToString([]byte("password=hunter2\n")) {
		t.Fatalf("the Secret has %s", got)
	}
}

func TestTwoSourcesWithOnePathDoNotPruneEachOther(t *testing.T) {
	a, _ := newChain(t)
	b := newApp(t, new(flux))
	b.useChain()
	a.ship(a.server())
	before := a.deployments()
	b.ship(b.server())
	a.sync()
	same(t, "the first team's Deployments", a.deployments(), before)
	if len(b.deployments()) != 1 {
		t.Fatal("the second team's Deployment is gone")
	}
}

func (a *app) hook(name, events string) string {
	return a.manifest("batch/v1", "Job", name+", annotations: {helm.sh/hook: '"+events+"'}",
		"spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}")
}

// created returns the resourceVersion of an object that has not changed since, which orders it among the others.
func (a *app) created(object string) int {
	version, err := strconv.Atoi(a.get(object, "{.metadata.resourceVersion}"))
	check(a.T, err)
	return version
}

func TestFluxRunsOnlyInstallHooksAndInTheirOrder(t *testing.T) {
	for _, layout := range []string{"flat", "flux"} {
		t.Run(layout, func(t *testing.T) {
			a, _ := newChain(t)
			if layout == "flat" {
				a.flags = nil
			}
			a.ship(a.hook("uninstall", "pre-delete") + a.hook("probe", "test") + a.hook("before", "pre-install") +
				a.hook("after", "post-install") + a.manifest("v1", "ConfigMap", "app"))
			if jobs := uids(t, a.namespace, "batch/v1", "Job"); len(jobs) != 2 || jobs["before"] == "" || jobs["after"] == "" {
				t.Fatalf("the Jobs are %v", jobs)
			}
			if layout == "flux" &&
				!slices.IsSorted([]int{a.created("job/before"), a.created("configmap/app"), a.created("job/after")}) {
				t.Fatal("the hooks ran out of order")
			}
		})
	}
}

func TestFluxKeepsTheOrderOfHighWaves(t *testing.T) {
	a, _ := newChain(t)
	atWave := func(name, wave string) string {
		return name + `, annotations: {argocd.argoproj.io/sync-wave: "` + wave + `"}`
	}
	a.ship(a.manifest("v1", "ConfigMap", atWave("late", "2000")) + a.manifest("batch/v1", "Job", atWave("early", "1000"),
		"spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}"))
	if a.created("job/early") > a.created("configmap/late") {
		t.Fatal("wave 2000 came before the Job of wave 1000 had finished")
	}
}
