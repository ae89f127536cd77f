package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/engine"
	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/fluxcd/cli-utils/pkg/object"
	kustomizev1 "github.com/fluxcd/kustomize-controller/api/v1"
	"github.com/fluxcd/pkg/runtime/cel"
	lua "github.com/yuin/gopher-lua"
	"sigs.k8s.io/yaml"
)

// operatorStates maps a ClusterOperator's status to whether the next level may start.
var operatorStates = map[string]struct {
	status string
	ready  bool
}{
	"no status":     {"", false},
	"stale version": {operatorStatus("True", "False", "False", "0.0.0"), false},
	"no version":    {strings.Split(operatorStatus("True", "False", "False", ""), "versions")[0], false},
	"unavailable":   {operatorStatus("False", "False", "False", "0.0.1-snapshot"), false},
	"degraded":      {operatorStatus("True", "True", "False", "0.0.1-snapshot"), false},
	"ready":         {operatorStatus("True", "False", "False", "0.0.1-snapshot"), true},
	"progressing":   {operatorStatus("True", "False", "True", "0.0.1-snapshot"), true},
}

func operatorStatus(available, degraded, progressing, version string) string {
	text := "conditions:\n"
	for kind, value := range map[string]string{"Available": available, "Degraded": degraded, "Progressing": progressing} {
		text += `- {type: ` + kind + `, status: "` + value + `", lastTransitionTime: "2026-01-01T00:00:00Z"}` + "\n"
	}
	return text + "versions: [{name: operator, version: " + version + "}]"
}

// liveOperator applies the example's ClusterOperator under the real CRD, gives it a status,
// and returns the server's copy.
func liveOperator(t *testing.T, statusYAML string) *manifest {
	installCRDs(t)
	o := parse(t, read(t, glob(t, root, "tests/golden/baremetal-operator/*clusteroperator*")[0]))[0]
	o.SetName("")
	o.SetGenerateName("baremetal-")
	check(t, cluster.client.Create(t.Context(), o))
	if statusYAML != "" {
		o.Object["status"] = parse(t, statusYAML)[0].Object
		check(t, cluster.client.Status().Update(t.Context(), o))
	}
	return live(t.Context(), o)
}

// fluxChain decodes the Kustomizations of a Flux layout strictly, with Flux's own types.
func fluxChain(t *testing.T, dir string) (chain []kustomizev1.Kustomization) {
	for doc := range strings.SplitSeq(read(t, dir, "chain/flux-kustomizations.yaml"), "\n---\n") {
		var k kustomizev1.Kustomization
		check(t, yaml.UnmarshalStrict([]byte(doc), &k))
		chain = append(chain, k)
	}
	return chain
}

func TestFluxWaitsForAClusterOperator(t *testing.T) {
	chain := fluxChain(t, filepath.Join(root, "tests/golden/baremetal-operator-flux"))
	if len(chain) != 2 || chain[1].Spec.DependsOn[1].Name != chain[0].Name || !chain[1].Spec.Wait {
		t.Fatalf("the chain is %+v", chain)
	}
	newReader, err := cel.NewStatusReader(chain[1].Spec.HealthCheckExprs)
	check(t, err)
	for name, state := range operatorStates {
		t.Run(name, func(t *testing.T) {
			o := liveOperator(t, state.status)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			poller := polling.NewStatusPoller(cluster.client, cluster.client.RESTMapper(),
				polling.Options{CustomStatusReaders: []engine.StatusReader{newReader(cluster.client.RESTMapper())}})
			event := <-poller.Poll(ctx, object.ObjMetadataSet{object.UnstructuredToObjMetadata(o)},
				polling.PollOptions{PollInterval: time.Second})
			// An error of the poller would fail the Kustomization; any status but Current only holds it.
			check(t, event.Error)
			if (event.Resource.Status == status.CurrentStatus) != state.ready || event.Resource.Status == status.FailedStatus {
				t.Errorf("status %s (%v), want ready %t", event.Resource.Status, event.Resource.Error, state.ready)
			}
		})
	}
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case string:
		return lua.LString(v)
	default:
		return lua.LNil
	}
	return table
}

func TestArgoWaitsForAClusterOperator(t *testing.T) {
	data := parse(t, read(t, root, "examples/argocd/argocd-cm-patch.yaml"))[0].Object["data"].(map[string]any)
	for name, state := range operatorStates {
		t.Run(name, func(t *testing.T) {
			vm := lua.NewState(lua.Options{SkipOpenLibs: true})
			defer vm.Close()
			lua.OpenBase(vm)
			lua.OpenTable(vm)
			vm.SetGlobal("obj", toLua(vm, liveOperator(t, state.status).Object))
			check(t, vm.DoString(data["resource.customizations.health.config.openshift.io_ClusterOperator"].(string)))
			want := map[bool]string{true: "Healthy", false: "Progressing"}[state.ready]
			if got := vm.GetField(vm.Get(-1), "status").String(); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
