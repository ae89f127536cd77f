package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// staysAlive fails the test if the namespace is being deleted, which takes its claims only later.
func (a *app) staysAlive() {
	a.Helper()
	if phase := a.get("namespace/"+a.namespace, "{.status.phase}"); phase != "Active" {
		a.Fatalf("the namespace is %s", phase)
	}
}

func TestTheStartersDataOutlivesItsApplicationAndItsNamespace(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		run(t, a.dir, "render", "init")
		replace(t, filepath.Join(a.dir, "overlays/prod/kustomization.yaml"), "namespace: shop", "namespace: "+a.namespace)
		ship := func() {
			run(t, a.dir, "render", "build", "overlays/prod", "-o", a.output)
			a.sync()
		}
		ship()
		claims := a.claims()
		replace(t, filepath.Join(a.dir, "base/kustomization.yaml"), "  - namespace.yaml\n", "")
		ship()
		a.staysAlive()
		replace(t, filepath.Join(a.dir, "base/kustomization.yaml"), "resources:\n", "resources:\n  - namespace.yaml\n")
		ship()
		applier.delete(a)
		eventually(t, "the StatefulSet is deleted", func() bool { return len(a.sets()) == 0 })
		a.staysAlive()
		same(t, "claims", a.claims(), claims)
	})
}

// chart returns a StatefulSet that render has not generated. more goes on with fields of its spec.
func (a *app) chart(name, size string, more ...string) string {
	return a.manifest("apps/v1", "StatefulSet", name, "spec:",
		"  selector: {matchLabels: {app: "+name+"}}",
		"  template: {metadata: {labels: {app: "+name+
			"}}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /data}]}]}}",
		"  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], "+
			"resources: {requests: {storage: "+size+"}}}}]",
		"  "+strings.Join(more, "\n  "))
}

// install applies manifests as another tool would have, before render came.
func (a *app) install(manifests string) {
	a.Helper()
	_, err := piped("", manifests, "kubectl", "apply", "--server-side", "--field-manager", "another-tool", "-f", "-")
	check(a.T, err)
	a.awaitHealth(parse(a.T, manifests))
	a.awaitControllers()
}

func TestAnAdoptedStatefulSetKeepsItsClaims(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.install(a.chart("db", "1Gi", deletePolicy))
		a.commit(a.chart("db", "1Gi"))

		a.commit(a.chart("db", "2Gi"))
		if a.gate("HEAD~") == nil {
			t.Fatal("the gate passes a resize before the adoption has synced")
		}
		run(t, a.dir, "git", "reset", "--hard", "HEAD~")
		a.settle(a.fromCluster()...)
		a.settle()
		a.refuses(a.chart("db", "2Gi"), "would destroy its claims")

		a.keeps("the adoption", a.sync)
		a.settle(a.fromCluster()...)
		a.recreates("the resize", func() { a.ship(a.chart("db", "2Gi")) })
		check(t, a.gate("HEAD~"))
	})
}

func TestAdoptingADeploymentLeavesItsServiceNoGap(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.ship(a.manifest("apps/v1", "Deployment", "web",
			"spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, "+
				"spec: {nodeName: node-a, containers: [{name: app, image: example.com/web:1, ports: [{containerPort: 8080}]}]}}}") +
			a.manifest("v1", "Service", "web",
				"spec: {selector: {app: web}, ports: [{name: http, port: 8080, targetPort: 8080}]}"))
		cluster.nodes.hold(a.namespace, true)
		a.commit(a.workload("web", "selector: {app: web}", "image: example.com/web:1", "ports: {http: 8080, admin: 9090}"))
		check(t, applier.sync(a))
		// The new port shows that the endpoints have caught up with the new Service. Only the old pod is ready.
		eventually(t, "the old pod serves both ports", func() bool {
			served := a.get("endpoints/web", "{.subsets[?(@.addresses)].ports[*].name}")
			return strings.Contains(served, "admin") && strings.Contains(served, "http")
		})
	})
}

func TestATokenSecretIsNotAppliedBeforeItsAccount(t *testing.T) {
	t.Parallel()
	a := newApp(t, new(argo))
	user := strings.Replace(a.server("serviceAccount: robot"), "{name:",
		`{annotations: {argocd.argoproj.io/sync-wave: "1"}, name:`, 1)
	a.ship(a.manifest("v1", "ServiceAccount", "robot") + user + a.manifest("v1", "Secret",
		"token, annotations: {kubernetes.io/service-account.name: robot}", "type: kubernetes.io/service-account-token"))
	eventually(t, "the Secret has its token", func() bool { return a.get("secret/token", "{.data.token}") != "" })
}

func TestAJobFindsTheSecretThatAnExternalSecretMakes(t *testing.T) {
	t.Parallel()
	a := newApp(t, new(flux))
	a.useChain()
	_, err := piped("", openCRD("ExternalSecret", "externalsecrets", "external-secrets.io"), "kubectl", "apply", "-f", "-")
	check(t, err)
	awaitCRDs(t)
	a.ship(a.workload("migrate", "type: Job", "runLevel: 40", "image: a", "envFrom: [{secretRef: {name: login}}]") +
		a.manifest("external-secrets.io/v1", "ExternalSecret", "login", "spec: {secretStoreRef: {name: vault}}") + a.server())
	if a.created("externalsecret/login") > a.created("job/migrate") {
		t.Fatal("the ExternalSecret came only after the Job had to finish")
	}
}

func TestACronJobsPendingClaimHoldsUpNoLaterLevel(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		if _, isFlux := applier.(*flux); isFlux {
			a.useChain()
		}
		a.commit(a.server() + a.workload("backup", "type: CronJob", "runLevel: 40", `schedule: "0 3 29 2 *"`, "image: a",
			"storage: {dumps: {mountPath: /d, size: 1Gi, storageClassName: "+unboundClass+"}}"))
		check(t, applier.sync(a))
		if len(a.deployments()) != 1 || a.get("pvc/backup-dumps", "{.status.phase}") != "Pending" {
			t.Fatal("want the Deployment beside a Pending claim")
		}
	})
}

func TestWhatTheServerUsedToRefuseApplies(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.ship(a.workload("big", "image: a", "files: {/a: "+strings.Repeat("a", 300<<10)+"}") +
			a.workload("twice", "image: a", "ports: {http: {port: 8080, servicePort: 80}, alt: {port: 8080, servicePort: 81}}") +
			a.workload("quic", "image: a", "ports: {https: 443}",
				"patches: {Service: {spec: {ports: [{name: quic, port: 443, protocol: UDP}]}}}") +
			a.manifest("v1", "ConfigMap", "blank, annotations: {owner: }"))
		if got := a.get("service/quic", "{.spec.ports[*].protocol}"); got != "UDP TCP" {
			t.Errorf("the protocols are %q", got)
		}
		if got := a.get("configmap/blank", "{.metadata.annotations.owner}"); got != "" {
			t.Errorf("the owner is %q", got)
		}
	})
}

func TestAnArmedStatefulSetComesBackBelowItsAutoscalersCount(t *testing.T) {
	t.Parallel()
	a := newApp(t, new(flux))
	config := func(size string) string {
		return a.db(size, "autoscaling: {maxReplicas: 5}", "resources: {requests: {cpu: 10m}}")
	}
	a.ship(config("1Gi"))
	run(t, "", "kubectl", "scale", "-n", a.namespace, "statefulset/db", "--replicas=3")
	a.sync()
	a.recreates("the resize", func() { a.ship(config("2Gi")) })
	review := run(t, a.dir, "render", "diff", "--base", "HEAD~", "app.yaml", "--format", "json")
	if a.get("statefulset/db", "{.spec.replicas}") != "1" || !strings.Contains(review, `"autoscaled"`) {
		t.Fatalf("want one replica, and the hazard in:\n%s", review)
	}
	a.settle(a.fromCluster()...)
	a.sync()
	same(t, "sizes", a.sizes(), map[string]string{"data-db-0": "2Gi", "data-db-1": "2Gi", "data-db-2": "2Gi"})
}
