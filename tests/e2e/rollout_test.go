package e2e

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func (a *app) server(more ...string) string {
	return a.workload("server", append(more, "image: example.com/server:1", "ports: {http: 8080}")...)
}

func TestAHandoverNeverLeavesTheServiceWithoutAPod(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		a.ship(a.server("type: DaemonSet"))
		for _, step := range [][2]string{{"DaemonSet", "Deployment"}, {"Deployment", "StatefulSet"}} {
			cluster.nodes.startSlowly(a.namespace)
			a.ship(a.server("type: "+step[1], "handoverFrom: "+step[0]))
			a.servesEveryPod()
			a.ship(a.server("type: " + step[1]))
			eventually(t, "the old pods are gone", func() bool { return len(a.pods()) == 1 })
		}
		if outages := cluster.nodes.outagesIn(a.namespace); outages > 0 {
			t.Fatalf("the Service had no ready pod %d times", outages)
		}
	})
}

func (a *app) servesEveryPod() {
	service, err := cluster.api.CoreV1().Services(a.namespace).Get(a.Context(), "server", metav1.GetOptions{})
	check(a.T, err)
	selected, err := cluster.api.CoreV1().Pods(a.namespace).List(a.Context(),
		metav1.ListOptions{LabelSelector: labels.FormatLabels(service.Spec.Selector)})
	check(a.T, err)
	if len(selected.Items) < 2 || len(selected.Items) != len(a.pods()) {
		a.Fatalf("the Service selects %d of %d pods", len(selected.Items), len(a.pods()))
	}
}

func TestWithoutAHandoverFluxLeavesAGap(t *testing.T) {
	t.Parallel()
	a := newApp(t, new(flux))
	a.ship(a.server("type: DaemonSet"))
	cluster.nodes.hold(a.namespace, true)
	a.commit(a.server())
	check(t, a.applier.sync(a))
	eventually(t, "there is a gap, without which the test of handoverFrom proves nothing", func() bool {
		return cluster.nodes.outagesIn(a.namespace) > 0
	})
}

func TestStrategiesChangeCleanly(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		config := func(strategy, update string) string {
			return a.server("strategy: {type: "+strategy+"}") + a.db("1Gi", "updateStrategy: "+update)
		}
		a.ship(config("RollingUpdate", "RollingUpdate"))
		a.keeps("Recreate and OnDelete", func() { a.ship(config("Recreate", "OnDelete")) })
		if got := run(t, "", "kubectl", "get", "-n", a.namespace, "deployment/server", "-o",
			"jsonpath={.spec.strategy}"); got != `{"type":"Recreate"}` {
			t.Fatalf("strategy: %s", got)
		}
	})
}

func TestAConfigChangeRollsOnlyItsUser(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		config := func(level, replicas string) string {
			return a.server("config: {LEVEL: "+level+"}", "replicas: "+replicas) +
				a.workload("other", "image: example.com/other:1", "config: {LEVEL: info}")
		}
		count := func() map[string]int {
			counts := map[string]int{}
			for name := range uids(t, a.namespace, "apps/v1", "ReplicaSet") {
				counts[name[:strings.LastIndexByte(name, '-')]]++
			}
			return counts
		}
		a.ship(config("info", "1"))
		a.ship(config("debug", "1"))
		same(t, "ReplicaSets", count(), map[string]int{"server": 2, "other": 1})
		a.ship(config("debug", "2"))
		same(t, "ReplicaSets", count(), map[string]int{"server": 2, "other": 1})
	})
}

func TestAJobRunsAgainOnlyWhenItsSpecOrConfigChanges(t *testing.T) {
	underBothAppliers(t, func(t *testing.T, applier applier) {
		a := newApp(t, applier)
		ship := func(target, label string) string {
			a.ship(strings.Replace(a.workload("migrate", "type: Job", "image: example.com/a:1", "config: {TARGET: "+target+"}"),
				"{name:", "{labels: {version: "+label+"}, name:", 1))
			return string(uids(t, a.namespace, "batch/v1", "Job")["migrate"])
		}
		if first, relabelled, changed := ship("a", "v1"), ship("a", "v2"), ship("b", "v2"); first != relabelled ||
			changed == first || changed == "" {
			t.Fatalf("UIDs: %s, after a label %s, after config %s", first, relabelled, changed)
		}
	})
}
