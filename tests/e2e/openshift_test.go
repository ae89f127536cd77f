package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var cvoName = regexp.MustCompile(`^0000_(\d+)_([a-zA-Z0-9]+(-[a-zA-Z0-9]+)*?)_`)

func identity(o *manifest) string {
	return fmt.Sprint(o.GroupVersionKind().GroupKind(), " ", o.GetNamespace(), "/", o.GetName())
}

// checkPayloadRules applies the CVO's rules that oc does not: names, and one identity once for any one cluster.
func checkPayloadRules(t *testing.T, dir string) {
	t.Helper()
	inCluster := map[string]string{}
	for _, file := range glob(t, dir, "*.yaml") {
		if !cvoName.MatchString(filepath.Base(file)) {
			t.Errorf("the CVO cannot read a level from %s", file)
		}
		inFile := map[string]bool{}
		for _, o := range parse(t, read(t, file)) {
			if inFile[identity(o)] || o.GetName() == "" {
				t.Errorf("%s: %s is nameless or there twice", file, identity(o))
			}
			inFile[identity(o)] = true
			for key := range o.GetAnnotations() {
				if strings.Contains(key, "argoproj") || strings.Contains(key, "fluxcd") {
					t.Errorf("%s has %s", file, key)
				}
				if place := identity(o) + key + o.GetAnnotations()["release.openshift.io/feature-set"]; strings.HasPrefix(key,
					"include.release.openshift.io/") {
					if inCluster[place] != "" {
						t.Errorf("%s is in both %s and %s for %s", identity(o), inCluster[place], file, key)
					}
					inCluster[place] = file
				}
			}
		}
	}
	if len(inCluster) == 0 {
		t.Errorf("%s has nothing for any profile", dir)
	}
}

func TestOcAssemblesTheOperatorExamples(t *testing.T) {
	in := t.TempDir()
	out := filepath.Join(t.TempDir(), "payload")
	var tags []any
	for name, path := range map[string]string{
		"cluster-baremetal-operator": "baremetal-operator", "ebs": "csi-driver", "apiserver": "apiserver/after.yaml",
		"image-service": "image-service/after.yaml", "installer": "installer-job",
		"twins": "../tests/e2e/testdata/twin-operators.yaml",
	} {
		dir := filepath.Join(in, name)
		run(t, root, "render", "build", "examples/"+path, "--layout", "cvo", "--lock",
			filepath.Join(t.TempDir(), "lock"), "-o", dir)
		checkPayloadRules(t, dir)
		listed, _, _ := unstructured.NestedSlice(parse(t, read(t, dir, "image-references"))[0].Object, "spec", "tags")
		names := []string{name}
		for _, tag := range listed {
			names = append(names, tag.(map[string]any)["name"].(string))
		}
		for _, name := range slices.Compact(names) {
			tags = append(tags, map[string]any{
				"name": name,
				"from": map[string]any{
					"kind": "DockerImage",
					"name": fmt.Sprintf("registry.invalid/release@sha256:%064x", len(tags)+1),
				},
			})
		}
	}
	references, err := json.Marshal(map[string]any{
		"apiVersion": "image.openshift.io/v1",
		"kind":       "ImageStream",
		"spec":       map[string]any{"tags": tags},
	})
	check(t, err)
	write(t, filepath.Join(in, "image-references"), string(references))
	run(t, "", "oc", "adm", "release", "new", "--from-dir", in, "--to-dir", out, "--name", "4.99.0")

	for file, wants := range map[string][]string{
		"0000_31_cluster-baremetal-operator_05_deployment.yaml": {
			"image: registry.invalid/release@sha256:",
			"value: 4.99.0",
		},
		"0000_31_cluster-baremetal-operator_06_clusteroperator_baremetal.yaml": {"  version: 4.99.0"},
		"0000_50_ebs-controller_05_deployment.yaml":                            {"image: registry.invalid/release@sha256:"},
		"0000_50_ebs-node_05_daemonset.yaml":                                   {"image: registry.invalid/release@sha256:"},
		"0000_50_install_05_job.yaml": {
			"image: registry.invalid/release@sha256:",
			"name: install-4.99.0",
		},
		"0000_50_twin-b_05_deployment.yaml": {"image: registry.invalid/release@sha256:"},
	} {
		text := read(t, out, file)
		if slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(text, want) }) ||
			strings.Contains(text, "example.com") || strings.Contains(text, "0.0.1-snapshot") {
			t.Errorf("%s is not substituted:\n%s", file, text)
		}
	}
}

func TestRealOperatorsKeepTheirOrderInAPayload(t *testing.T) {
	for _, dir := range glob(t, corpus(t, "operators/*")) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			// oc puts a file that has no run level at level 50, under its operator's name.
			asPayload := t.TempDir()
			out := filepath.Join(t.TempDir(), "out")
			for _, file := range glob(t, dir, "*.yaml") {
				name := filepath.Base(file)
				if !strings.HasPrefix(name, "0000_") {
					name = "0000_50_" + filepath.Base(dir) + "_" + name
				}
				check(t, os.Symlink(file, filepath.Join(asPayload, name)))
			}
			run(t, "", "render", "build", dir, "--layout", "cvo", "--lock", filepath.Join(t.TempDir(), "lock"), "-o", out)
			checkPayloadRules(t, out)
			if !slices.EqualFunc(manifestsIn(t, asPayload), manifestsIn(t, out), func(a, b *manifest) bool {
				return identity(a) == identity(b)
			}) {
				t.Error("the order of objects changed")
			}
			if want, got := strings.Count(read(t, dir, "image-references"),
				"DockerImage"), strings.Count(read(t, out, "image-references"), "DockerImage"); got != want {
				t.Errorf("image-references has %d images, want %d", got, want)
			}
		})
	}
}
