package pipeline_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/internal/yamltree"
	"render.gitops.dev/render/pkg/fn"
)

// samples returns the examples that are single files, and some manifests that depend on each other.
func samples(t testing.TB) []string {
	all := []string{
		Manifest("v1", "Namespace", "shop") + Manifest("v1", "Secret", "s", "stringData: {a: a, b: b}") +
			Database("1Gi", "runLevel: 70", "config: {A: a}") +
			Deployment(`d, annotations: {argocd.argoproj.io/sync-wave: "-3"}`, "serviceAccountName: db",
				"envFrom: [{secretRef: {name: s}}, {configMapRef: {name: db}}]") +
			Manifest("v1", "ConfigMap", "hook, annotations: {helm.sh/hook: pre-install}") +
			Workload("e", "runLevel: 5", "envFrom: [{configMapRef: {name: hook}}]"),
	}
	for _, pattern := range []string{
		"tour/*", "csi-driver/*", "installer-job/*", "baremetal-operator/*", "apiserver/handover", "shop/base/shop",
		"helm/templated",
	} {
		files, _ := filepath.Glob("../../examples/" + pattern + ".yaml")
		var text string
		for _, file := range files {
			data, err := os.ReadFile(file)
			text += "---\n" + string(data)
			if err != nil {
				t.Fatal(err)
			}
		}
		all = append(all, text)
	}
	return all
}

func shuffled(r *rand.Rand, input string) string {
	docs, _ := yamltree.Parse([]byte(input))
	r.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	var out []byte
	for _, doc := range docs {
		doc.Find(func(n *yamltree.Node) bool {
			if n.Kind == yamltree.Map {
				r.Shuffle(len(n.Kids), func(i, j int) { n.Kids[i], n.Kids[j] = n.Kids[j], n.Kids[i] })
			}
			return false
		})
		out = doc.AppendYAML(append(out, "---\n"...))
	}
	return string(out)
}

func TestTheOrderOfKeysAndDocumentsChangesNoByte(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, input := range samples(t) {
		for _, layout := range []fn.Layout{fn.LayoutFlat, fn.LayoutFlux, fn.LayoutCVO} {
			opts := fn.Options{Layout: layout, Record: true}
			want := RenderWith(t, input, opts).Everything()
			for range 8 {
				if mixed := shuffled(r, input); RenderWith(t, mixed, opts).Everything() != want {
					t.Fatalf("the %s output differs for:\n%s", layout, mixed)
				}
			}
		}
	}
}

func TestRenderingTheOutputAgainChangesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	options := [][]string{
		{"runLevel: 3", "runLevel: 50", "runLevel: 88"}, {"component: part"}, {"type: StatefulSet", "type: Job",
			"type: DaemonSet"}, {"config: {A: $$a}"},
		{"ports: {http: 80}"}, {
			"envFrom: [{configMapRef: {name: a}}]",
			"envFrom: [{configMapRef: {name: plain}}]",
		}, {"serviceAccount: b"},
		{"rbac: {rules: [{apiGroups: [a], resources: [a], verbs: [get]}]}"}, {"files: {/a: a}"},
	}
	inputs := samples(t)
	for range 300 {
		input := Manifest("v1", "Namespace", "shop") + Manifest("v1", "ConfigMap", "plain")
		for _, name := range []string{"a", "b", "c"} {
			var spec []string
			for _, choices := range options {
				if i := r.IntN(len(choices) + 1); i < len(choices) && (name != "b" || choices[i] != "serviceAccount: b") {
					spec = append(spec, choices[i])
				}
			}
			input += Workload(name, spec...)
		}
		inputs = append(inputs, input)
	}
	for _, input := range inputs {
		opts := fn.Options{SpecHash: true}
		first := RenderWith(t, input, opts)
		if second := RenderWith(t, first.Stream(), opts); second.Everything() != first.Everything() {
			t.Fatalf("a second pass differs for:\n%s\nfirst:\n%s\nsecond:\n%s", input, first.Everything(), second.Everything())
		}
	}
}

// awkward returns text made of the pieces that YAML readers disagree about.
func awkward(r *rand.Rand) string {
	pieces := append(strings.Fields(
		`yes No on OFF y n true null ~ NULL 1e3 1234e56 089 0755 0x1F 0o7 0b1 1_000 1.10 .5 .inf -.Inf .nan
		12:30:45 2001-01-01 2001-01-01T00:00:00Z
		<< = - -- --- ... ? : , [ ] { } # & * ! | > ' " % @ `+"`"+` \ \n a Z 1 0 + . _ / e E é 😀 128Mi -a --flag !!str`),
		" ", "  ", "\t", "\n", "\n", "\n\n", "\r", "\r\n", ": ", " #", "\x00", "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028",
		"\u2029", "\ufeff", "\ufffd", strings.Repeat("long ", 300))
	var text string
	for range r.IntN(5) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text
}

func TestAnyTextComesBackUnchanged(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		key := awkward(r)
		value := awkward(r)
		want := map[string][]map[string]string{"items": {{key: value}}, key + "!": {{"a": value, "b": key}}}
		doc, err := yamltree.FromJSON(map[string]any{
			"apiVersion": "example.com/v1",
			"kind":       "Text",
			"metadata":   map[string]string{"name": "a"},
			"spec":       want,
			"zz":         []string{value},
		})
		if err != nil {
			t.Fatal(err)
		}
		out := Render(t, string(doc.AppendYAML(nil))).Stream()
		var got struct {
			Spec map[string][]map[string]any
			ZZ   []any
		}
		if err := yaml.Unmarshal([]byte(out), &got); err != nil || got.Spec["items"][0][key] != value ||
			got.Spec[key+"!"][0]["b"] != key || !slices.Equal(got.ZZ, []any{value}) {
			t.Fatalf("key %q and value %q came back as %q (%v):\n%s", key, value, got, err, out)
		}
	}
}

func FuzzRender(f *testing.F) {
	for _, input := range samples(f) {
		f.Add(input)
	}
	lock, err := os.ReadFile("../../overlays/prod/render.lock")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(lock) + Database("60Gi", Expand))
	f.Add(string(lock) + Database("60Gi", Discard, "patches: {StatefulSet: {spec: {$patch: merge}}}"))
	f.Fuzz(func(t *testing.T, input string) {
		result, err := fn.Render(fn.Parse("in.yaml", []byte(input)), fn.Options{SpecHash: true})
		if err != nil {
			return
		}
		_, _ = result.Files(fn.FileOptions{})
		first := Rendered{T: t, Result: result}.Stream()
		if second := RenderWith(t, first, fn.Options{SpecHash: true}).Stream(); second != first {
			t.Fatalf("a second pass gave:\n%s\nafter:\n%s", second, first)
		}
	})
}

// The sequences that tests/e2e plays on a real server are few; these are many, and check what needs none.
func TestAnySequenceOfEditsBuildsStablyAndSettlesClean(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 150 {
		history := NewRepo(t, Database("2Gi"))
		for range 12 {
			config := Workload("db", "type: StatefulSet", "storageChange: "+pick("recreate", "expand", "expand", "discard"),
				"storage: {data: {mountPath: /data"+pick("", ", size: 1Gi", ", size: 2Gi", ", size: 2Gi", ", size: 3Gi",
					", size: 4Gi", ", size: 3Gi, storageClassName: fast")+"}}",
				"persistentVolumeClaimRetentionPolicy: {"+pick("", "", "", "whenDeleted: Delete")+"}", "podManagementPolicy: "+
					pick("OrderedReady", "OrderedReady", "OrderedReady", "Parallel"))
			if _, err := fn.Render(fn.Parse("in.yaml", []byte(config)),
				fn.Options{Lock: history.Lock, Record: true}); err != nil {
				continue
			}
			out := history.Build(config)
			if armed := out.At("StatefulSet/db", ArmedFor) != ""; armed && !strings.Contains(config, Discard) &&
				strings.Contains(string(history.Lock), "whenDeleted: Delete") &&
				strings.Contains(string(history.Lock)+out.Stream(), "volumeClaimTemplates:") {
				t.Fatalf("armed over a Delete policy:\n%s%s", config, history.Lock)
			}
			if r.IntN(2) == 0 {
				history.Settle(config, fn.SettleOptions{})
				settled := history.Build(config)
				settled.Has("StatefulSet/db", ArmedFor, "")
				settled.Has("StatefulSet/db", "spec", out.At("StatefulSet/db", "spec"))
			}
		}
	}
}
