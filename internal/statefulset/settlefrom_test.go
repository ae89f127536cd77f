package statefulset_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestSettleFromLooksInEveryNamespaceForAVariable(t *testing.T) {
	config := strings.Replace(Substituted(Database("20Gi")), "namespace: shop", "namespace: '${NAMESPACE}'", 1)
	r := &Repo{T: t}
	r.Settle(config, Cluster(t, Database("10Gi")))
	r.Build(config).Has("StatefulSet/db", ArmedFor, "volumeClaimTemplates[data] storage 10Gi -> 20Gi")
}

func TestSettleFromRecordsADeleteThatIsStillOnItsWay(t *testing.T) {
	r := &Repo{T: t}
	r.Settle(Database("1Gi", DeletesClaims), Cluster(t, Database("1Gi")))
	r.Refuses(Database("2Gi"), "since the cluster has Delete")
}

func TestEitherSettleRemembersClaimsThatLoseTheirTemplate(t *testing.T) {
	namespace := Manifest("v1", "Namespace", "shop")
	without := namespace + Workload("db", "type: StatefulSet")
	for _, how := range []fn.SettleOptions{{}, Cluster(t, without)} {
		r := NewRepo(t, namespace+Database("1Gi"))
		r.Settle(without, how)
		r.Build(without).Has("Namespace/shop", FluxPrune, "disabled")
	}
}

func TestSettleFromRefusesWhatIsNotThisCluster(t *testing.T) {
	live := Render(t, Database("1Gi")).Stream()
	hook := strings.Replace(ChartStatefulSet("1Gi", ""), "db}", "db, annotations: {helm.sh/hook: test}}", 1)
	for want, text := range map[string]string{
		"has no StatefulSet":       Claim("c", "1Gi"),
		"from another cluster":     strings.ReplaceAll(live, "shop", "other"),
		"as kubectl get prints it": Manifest("apps/v1", "StatefulSet", "db"),
		"did kubectl fail":         hook,
	} {
		how := fn.SettleOptions{Live: new(fn.Parse("live.yaml", []byte(text)))}
		_, err := fn.Settle(fn.Parse("in.yaml", []byte(Database("1Gi"))), fn.Options{}, how)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
