package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"render.gitops.dev/render/tests/fleet"
)

var asKustomizePlugin = []string{"kustomize", "build", "--enable-alpha-plugins", "--enable-exec", "."}

// objects returns a stream's documents in one spelling, sorted.
// Where kustomize renames a reference after the function has run, the hashes of the whole object are left out.
func objects(t *testing.T, stream string) (docs []string) {
	generated := regexp.MustCompile(`(features|-v2)-[a-z0-9]{10}"|"kind":"Probe"`)
	contentHash := regexp.MustCompile(`(content|spec)-hash":"[^"]*`)
	for doc := range strings.SplitSeq(stream, "\n---\n") {
		data, err := yaml.YAMLToJSON([]byte(doc + "\n"))
		check(t, err)
		if generated.Match(data) {
			data = contentHash.ReplaceAll(data, nil)
		}
		docs = append(docs, string(data))
	}
	slices.Sort(docs)
	return docs
}

func sameInProcessAndAsAPlugin(t *testing.T, dir string) string {
	t.Helper()
	inProcess := exits(t, 0, dir, "render", "build", ".").stdout
	got := objects(t, inProcess)
	want := objects(t, exits(t, 0, dir, asKustomizePlugin...).stdout)
	if len(got) != len(want) {
		t.Fatalf("%d objects in process, %d as a plugin", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("in process:\n%s\nas a plugin:\n%s", got[i], want[i])
		}
	}
	return inProcess
}

func TestKustomizeAndRenderBuildAgreeOnEachOverlay(t *testing.T) {
	for _, overlay := range []string{"dev", "staging", "prod"} {
		if out := sameInProcessAndAsAPlugin(t, filepath.Join(root, "overlays", overlay)); strings.Count(out,
			"config-hash") != 2 {
			t.Errorf("%s: both workloads need a config-hash", overlay)
		}
	}
}

func TestAnOverlayReachesTheWorkloadAndItsReferences(t *testing.T) {
	out := sameInProcessAndAsAPlugin(t, filepath.Join("testdata", "references", "overlay"))
	for _, want := range []string{
		// Plain objects follow generated ones through two prefixes and a suffix.
		"service:\n            name: eu-shop-web-v2\n", "kind: ServiceAccount\n  name: eu-shop-web-v2\n  namespace: prod\n",
		"target: eu-shop-web-v2\n", "serviceName: eu-shop-web-v2\n",
		// Generated objects follow plain ones.
		"name: eu-shop-settings-v2-", "secretName: eu-shop-token-v2-", "auth-secret: eu-shop-token-v2-",
		"claimName: eu-shop-uploads-v2\n",
		// Images and replicas arrive, and a patch of one field leaves the others.
		"image: example.com/web:2\n", "image: mirror.example.com/proxy:1\n", "image: example.com/shipper:9\n",
		"- --verbose\n", "replicas: 4\n", "value: \"yes\"\n",
		"storage: 20Gi\n      storageClassName: eu-shop-fast-v2\n", "operator.openshift.io/spec-hash",
		`tabbed: "\tfirst \nsecond\n"`,
	} {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q", want)
		}
	}
}

func TestManifestsAsWindowsSavesThemWorkInAnOverlay(t *testing.T) {
	dir := t.TempDir()
	utf16 := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	check(t, fleet.Files{
		"kustomization.yaml": utf16("resources: [a.yaml, b.json]\r\nconfigMapGenerator: [{name: raw, files: [text]}]\r\n"),
		"a.yaml":             utf16(strings.ReplaceAll(fleet.Workloads(1), "\n", "\r\n")),
		"b.json": "\ufeff{\r\n\t\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\",\r\n" +
			"\t\"metadata\": {\"name\": \"b\"}, \"data\": {\"a\": \"\\ud83d\\ude00\"}}",
		"text": "a: [\r\n",
	}.Write(dir))
	out := exits(t, 0, dir, "render", "build", ".").stdout
	for _, want := range []string{"kind: Deployment", `a: "😀"`, `text: "a: [\r\n"`} {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
}

func TestStorageChangesArmThroughEveryInterface(t *testing.T) {
	var plugin struct {
		Spec struct {
			Generate struct{ Command, Args []string }
		}
	}
	check(t, yaml.Unmarshal([]byte(read(t, root, "examples/argocd/plugin.yaml")), &plugin))
	for name, command := range map[string][]string{
		"CLI": {"render", "build", "."}, "kustomize": asKustomizePlugin, "Argo CD": append(plugin.Spec.Generate.Command,
			plugin.Spec.Generate.Args...),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := t.TempDir()
			exits(t, 0, repo, "render", "init")
			overlay := filepath.Join(repo, "overlays", "dev")
			edit := func(file, old, with string) {
				path := filepath.Join(repo, file)
				check(t, os.WriteFile(path, []byte(strings.Replace(read(t, path), old, with, 1)), 0o666))
			}
			armedFor := func(want string) {
				t.Helper()
				r := exits(t, 0, overlay, command...)
				if want == "" && (strings.Contains(r.stdout, "/force") || strings.Contains(r.stdout, "-force") ||
					strings.Contains(r.stdout, "Force") || r.stderr != "") {
					t.Fatalf("want it unarmed and quiet:\n%s%s", r.stdout, r.stderr)
				}
				if flowed := strings.Join(strings.Fields(r.stdout), " "); want != "" &&
					(!strings.Contains(flowed, "replace-force: "+want) || !strings.Contains(r.stderr, want)) {
					t.Fatalf("want it armed for %q:\n%s%s", want, r.stdout, r.stderr)
				}
			}
			settle := func(flags ...string) {
				t.Helper()
				exits(t, 0, overlay, append([]string{"render", "settle", "."}, flags...)...)
				armedFor("")
			}
			settle()
			edit("base/db.yaml", "10Gi", "10240Mi")
			armedFor("")
			edit("base/db.yaml", "10240Mi", "20Gi")
			armedFor("volumeClaimTemplates[data] storage 10Gi -> 20Gi")
			edit("base/db.yaml", "postgres:17.2", "postgres:17.3")
			armedFor("volumeClaimTemplates[data] storage 10Gi -> 20Gi")
			settle()
			edit("base/db.yaml", "  storage:\n", "  storage:\n    wal: {mountPath: /wal, size: 1Gi}\n")
			armedFor("volumeClaimTemplates[wal] added")
			settle()
			edit("base/db.yaml", ", size: 1Gi", "")
			armedFor("volumeClaimTemplates[wal] removed")
			settle()
			edit("overlays/dev/kustomization.yaml", "dev-", "test-")
			if r, err := start(overlay, "", command...); err != nil || r.code == 0 || r.stdout != "" ||
				!strings.Contains(r.stderr, "--forget shop-dev/dev-db") {
				t.Fatalf("a rename must be refused (%v): %+v", err, r)
			}
			settle("--forget", "shop-dev/dev-db")
		})
	}
}

func TestABaseUsedPlainAndRenamedKeepsItsReferencesApart(t *testing.T) {
	dir := t.TempDir()
	check(t, fleet.Files{
		"base/kustomization.yaml": "resources: [a.yaml]\n", "base/a.yaml": fleet.Workloads(5),
		"canary/kustomization.yaml": "resources: [../base]\nnameSuffix: -canary\n",
		"top/kustomization.yaml":    "resources: [../base, ../canary]\ntransformers: [render.yaml]\n",
		"top/render.yaml":           read(t, root, "overlays/dev/render.yaml"),
	}.Write(dir))
	if out := sameInProcessAndAsAPlugin(t, filepath.Join(dir, "top")); !strings.Contains(out,
		"serviceName: c0005-headless\n") {
		t.Errorf("the plain StatefulSet lost its Service:\n%s", out)
	}
}

// Without Kubernetes' schema, a patch would replace the list of containers.
func TestAPatchOfABuiltInKindMergesHoweverItsKustomizationIsWritten(t *testing.T) {
	pod := func(containers string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [" + containers + "]}}"
	}
	const plain = "resources: [pod.yaml]\npatches: [{path: patch.yaml}]\n"
	for name, text := range map[string]string{
		"plain":         plain,
		"a link":        plain,
		"two documents": plain + "---\na: b\n",
		"another case":  strings.Replace(plain, "patches", "Patches", 1),
	} {
		dir := t.TempDir()
		file := "kustomization.yaml"
		if name == "a link" {
			file = "real.yaml"
			check(t, os.Symlink(file, filepath.Join(dir, "kustomization.yaml")))
		}
		check(t, fleet.Files{
			file:         text,
			"pod.yaml":   pod("{name: a, image: a}, {name: b, image: b}"),
			"patch.yaml": pod("{name: a, image: new}"),
		}.Write(dir))
		if out := exits(t, 0, dir, "render", "build", ".").stdout; !strings.Contains(out, "image: new") ||
			!strings.Contains(out, "image: b") {
			t.Errorf("%s:\n%s", name, out)
		}
	}
}
