package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// shape is a manifest with holes, and for each hole the texts that may fill it.
// Every row of the table of immutable fields is a hole, as is each spelling that only looks like a change.
type shape struct {
	text  string
	holes map[string][]string
}

const podTemplate = `{metadata: {labels: {app: a, tier: b}, $ANNOTATIONS}, spec: {$POD containers: [{name: a, ` +
	`image: $IMAGE, $CONTAINER}]}}`

func withPod(restart string, holes map[string][]string) map[string][]string {
	maps.Copy(holes, map[string][]string{
		"$ANNOTATIONS": {"", "annotations: {}", "annotations: {a: b}"},
		"$POD": {
			restart,
			restart + "dnsPolicy: ClusterFirst, securityContext: {}, terminationGracePeriodSeconds: 30,",
			restart + "terminationGracePeriodSeconds: 0,",
		},
		"$IMAGE": {"example.com/a:1", "example.com/a:2"},
		"$CONTAINER": {
			"", "imagePullPolicy: IfNotPresent, env: [], resources: {}", "imagePullPolicy: Always",
			"resources: {requests: {cpu: 500m}}", "resources: {requests: {cpu: 0.5}}",
			"readinessProbe: {httpGet: {port: 80}}", "readinessProbe: {httpGet: {port: 80, path: /, scheme: HTTP}, " +
				"periodSeconds: 10}",
			"env: [{name: A}, {name: B}]", "env: [{name: B}, {name: A}]",
		},
	})
	return holes
}

var selectors = []string{
	"{matchLabels: {app: a}}",
	"{matchLabels: {app: a, tier: b}}",
	"{matchLabels: {app: a}, matchExpressions: []}",
}

var shapes = map[string]shape{
	"apps/v1 Deployment": {"spec: {replicas: $REPLICAS, selector: $SELECTOR, template: " + podTemplate + "}",
		withPod("", map[string][]string{"$SELECTOR": selectors, "$REPLICAS": {"0", "1"}})},
	"apps/v1 DaemonSet": {
		"spec: {selector: $SELECTOR, template: " + podTemplate + "}",
		withPod("", map[string][]string{"$SELECTOR": selectors}),
	},
	"apps/v1 StatefulSet": {`spec: {replicas: 0, selector: $SELECTOR, serviceName: $SERVICE, $POLICY template: ` +
		podTemplate + `, volumeClaimTemplates: [$FIRST
  {$WRAPPING metadata: {name: data, $CLAIMMETA},
  spec: {accessModes: $MODES, $CLASS resources: {requests: {storage: $SIZE}}}} $LAST]}`,
		withPod("", map[string][]string{
			"$SELECTOR": selectors, "$SERVICE": {"a", "b"}, "$POLICY": {
				"",
				"podManagementPolicy: OrderedReady,",
				"podManagementPolicy: Parallel,",
			},
			"$WRAPPING":  {"", "apiVersion: v1, kind: PersistentVolumeClaim, status: {},", "status: {phase: Pending},"},
			"$CLAIMMETA": {"", "labels: {}, creationTimestamp: null", "labels: {a: b}", "annotations: {a: b}"},
			"$MODES":     {"[ReadWriteOnce, ReadOnlyMany]", "[ReadOnlyMany, ReadWriteOnce]"},
			"$CLASS":     {"", "volumeMode: Filesystem,", `storageClassName: "",`, "storageClassName: fast,"},
			"$SIZE":      {"10Gi", "10240Mi", "10G"},
			"$FIRST":     {"", extraClaim("x") + "," + extraClaim("y2") + ",", extraClaim("y2") + "," + extraClaim("x") + ","},
			"$LAST":      {"", "," + extraClaim("z")},
		})},
	"batch/v1 Job": {"spec: {suspend: false, parallelism: 0, manualSelector: true, selector: $SELECTOR, " +
		"$COMPLETIONS $MODE $FAILURE $BACKOFF template: " + podTemplate + "}",
		withPod("restartPolicy: Never,", map[string][]string{
			"$SELECTOR": selectors, "$COMPLETIONS": {"completions: 2,", "completions: 3,"}, "$BACKOFF": {"", "backoffLimit: 2,"},
			"$MODE":    {"", "completionMode: NonIndexed,", "completionMode: Indexed,"},
			"$FAILURE": {"", "podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]},"},
		})},
	"v1 Service": {
		"spec: {$IP ports: [{port: $PORT}]}",
		map[string][]string{
			"$IP":   {"", "clusterIP: None,", "type: NodePort,", "", "clusterIP: 10.96.0.ADDRESS,"},
			"$PORT": {"80", "81"},
		},
	},
	"v1 PersistentVolumeClaim": {"spec: {storageClassName: $CLASS, accessModes: $MODES, " +
		"$MODE resources: {requests: {storage: $SIZE}}}", map[string][]string{
		"$CLASS": {"standard", "fast"}, "$MODES": {"[ReadWriteOnce]", "[ReadWriteMany]"},
		"$MODE": {"", "volumeMode: Filesystem,", "volumeMode: Block,"}, "$SIZE": {"1Gi", "1024Mi", "2Gi"},
	}},
	"v1 ConfigMap": {"$FLAG\ndata: {a: $TEXT}\nbinaryData: {b: $BYTES}", map[string][]string{
		"$FLAG": {
			"immutable: true",
			"immutable: true ",
			"immutable: false",
			"",
		}, "$TEXT": {"a", "b", "null", `""`}, "$BYTES": {"YQ==", "Yg=="},
	}},
	"v1 Secret": {"$FLAG\n$TYPE\n$DATA", map[string][]string{
		"$FLAG": {"immutable: true", "immutable: true ", ""}, "$TYPE": {"", "type: Opaque", "type: example.com/own"},
		"$DATA": {"data: {a: YQ==}", "data: {a: Yg==}"},
	}},
	"scheduling.k8s.io/v1 PriorityClass": {
		"value: $VALUE\ndescription: $TEXT",
		map[string][]string{"$VALUE": {"1", "2"}, "$TEXT": {"a", "b"}},
	},
	"storage.k8s.io/v1 CSIDriver": {"spec: {$ATTACH requiresRepublish: $AGAIN}", map[string][]string{
		"$ATTACH": {"", "attachRequired: true,", "attachRequired: false,"}, "$AGAIN": {"true", "false"},
	}},
	"rbac.authorization.k8s.io/v1 RoleBinding":        binding,
	"rbac.authorization.k8s.io/v1 ClusterRoleBinding": binding,
	"storage.k8s.io/v1 StorageClass": {"provisioner: $PROVISIONER\n$PARAMETERS\n$RECLAIM\n$BINDING\n" +
		"allowVolumeExpansion: $GROWS", map[string][]string{
		"$PROVISIONER": {"example.com/a", "example.com/b"}, "$PARAMETERS": {"", "parameters: {a: b}", "parameters: {a: c}"},
		"$GROWS":   {"true", "false"},
		"$RECLAIM": {"", "reclaimPolicy: Delete", "reclaimPolicy: Retain"}, "$BINDING": {
			"",
			"volumeBindingMode: Immediate",
			"volumeBindingMode: WaitForFirstConsumer",
		},
	}},
}

var binding = shape{"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $ROLE}\n" +
	"subjects: [{kind: User, name: $USER}]",
	map[string][]string{"$ROLE": {"a", "b"}, "$USER": {"a", "b"}}}

func extraClaim(name string) string {
	return "{metadata: {name: " + name + "}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
}

var pairsMade, addressesUsed atomic.Int64

// TestVerdictsAgreeWithTheServer moves each hole from each of its texts to the next and back, on a seeded background.
func TestVerdictsAgreeWithTheServer(t *testing.T) {
	t.Parallel()
	t.Cleanup(func() { t.Logf("%d pairs", pairsMade.Load()) })
	for kind, s := range shapes {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			namespace := newNamespace(t)
			r := rand.New(rand.NewPCG(6, uint64(len(kind))))
			seen := map[string]bool{}
			holes := slices.Sorted(maps.Keys(s.holes))
			for _, hole := range holes {
				for i := range 2 * len(s.holes[hole]) {
					texts := s.holes[hole]
					before := s.text
					after := s.text
					from := texts[i/2]
					to := texts[(i/2+1)%len(texts)]
					if i%2 == 1 {
						from, to = to, from
					}
					before = fillHole(before, hole, from)
					after = fillHole(after, hole, to)
					for _, other := range holes {
						text := pick(r, s.holes[other]...)
						before = fillHole(before, other, text)
						after = fillHole(after, other, text)
					}
					seen[comparePair(t, namespace, kind, before, after)] = true
				}
			}
			if !seen["rejected"] || (!seen["update"] && !seen["rollout"]) {
				t.Errorf("only saw %v", seen)
			}
		})
	}
}

func fillHole(text, hole, filling string) string {
	return regexp.MustCompile(regexp.QuoteMeta(hole)+`\b`).ReplaceAllLiteralString(text, filling)
}

func comparePair(t *testing.T, namespace, kind, before, after string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	number := pairsMade.Add(1)
	head := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: pair-%d, namespace: %s}\n", apiVersion, kind,
		number, namespace)
	// Controllers in one namespace must not fight over each other's pods.
	own := strings.NewReplacer("app: a", fmt.Sprint("app: a", number))
	before = own.Replace(before)
	after = own.Replace(after)
	if strings.Contains(before+after, "ADDRESS") {
		address := fmt.Sprint(10 + addressesUsed.Add(1))
		before = strings.ReplaceAll(before, "ADDRESS", address)
		after = strings.ReplaceAll(after, "ADDRESS", address)
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "old.yaml"), head+before)
	write(t, filepath.Join(dir, "new.yaml"), head+after)
	verdict := verdictOf(t, dir)

	check(t, applyAndRest(t, head+before))
	revisions := revisionsOf(t, namespace)
	err := applyAndRest(t, head+after)
	if err != nil && !apierrors.IsInvalid(err) {
		t.Fatal(err)
	}
	if rolled := revisionsOf(t, namespace) > revisions; (err != nil) != (verdict == "rejected") ||
		rolled != (verdict == "rollout") {
		t.Errorf("verdict %q, but the server says %.300v and rolled is %t:\n%s\n%s", verdict, err, rolled, before, after)
	}
	write(t, filepath.Join(dir, "new.yaml"),
		strings.Replace(head, "{name:", "{annotations: {kustomize.toolkit.fluxcd.io/force: enabled}, name:", 1)+after)
	if forced := verdictOf(t, dir); (err != nil) != (forced == "recreate" || forced == "data-loss") {
		t.Errorf("forced, the verdict is %q, but the server says %.300v:\n%s\n%s", forced, err, before, after)
	}
	return verdict
}

func verdictOf(t *testing.T, dir string) string {
	var report struct{ Changes []struct{ Verdict string } }
	check(t, json.Unmarshal([]byte(run(t, dir, "render", "diff", "old.yaml", "new.yaml", "--format", "json")), &report))
	if len(report.Changes) == 0 {
		return "none"
	}
	return report.Changes[0].Verdict
}

// applyAndRest applies server-side, and waits until the object's controller has seen it.
func applyAndRest(t *testing.T, text string) error {
	o := parse(t, text)[0]
	if err := cluster.client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(o),
		client.FieldOwner("test")); err != nil {
		return err
	}
	eventually(t, "the controller has seen it", func() bool {
		got := live(t.Context(), o)
		observed, _, _ := unstructured.NestedInt64(got.Object, "status", "observedGeneration")
		phase, _, _ := unstructured.NestedString(got.Object, "status", "phase")
		return (o.GetAPIVersion() != "apps/v1" || observed == got.GetGeneration()) && phase != "Pending"
	})
	return nil
}

func revisionsOf(t *testing.T, namespace string) int {
	return len(uids(t, namespace, "apps/v1", "ReplicaSet")) + len(uids(t, namespace, "apps/v1", "ControllerRevision"))
}
