// Package rendertest is what the tests of every package share: short manifests, and questions about their render.
package rendertest

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"render.gitops.dev/render/internal/yamltree"
	"render.gitops.dev/render/pkg/fn"
)

// Paths of fields, for At and Has.
const (
	ConfigHash    = "spec.template.metadata.annotations[render.gitops.dev/config-hash]"
	SyncOptions   = "metadata.annotations[argocd.argoproj.io/sync-options]"
	SyncWave      = "metadata.annotations[argocd.argoproj.io/sync-wave]"
	ArmedFor      = "metadata.annotations[render.gitops.dev/replace-force]"
	FluxPrune     = "metadata.annotations[kustomize.toolkit.fluxcd.io/prune]"
	FluxSSA       = "metadata.annotations[kustomize.toolkit.fluxcd.io/ssa]"
	PodSpec       = "spec.template.spec"
	MainContainer = PodSpec + ".containers[0]"
)

// Rendered is a successful render.
type Rendered struct {
	T *testing.T
	*fn.Result
}

// Render renders input with no lock.
func Render(t *testing.T, input string) Rendered {
	t.Helper()
	return RenderWith(t, input, fn.Options{})
}

// RenderWith renders input, and ends the test if that fails.
func RenderWith(t *testing.T, input string, opts fn.Options) Rendered {
	t.Helper()
	result, err := fn.Render(fn.Parse("in.yaml", []byte(input)), opts)
	if err != nil {
		t.Fatalf("%v\n%s", err, input)
	}
	return Rendered{T: t, Result: result}
}

// Refusal returns the errors of a render that must fail.
func Refusal(t *testing.T, input string, opts fn.Options) (errors []string) {
	t.Helper()
	_, err := fn.Render(fn.Parse("in.yaml", []byte(input)), opts)
	if err == nil {
		t.Fatalf("no error for:\n%s", input)
	}
	return slices.DeleteFunc(strings.Split(err.Error(), "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "error")
	})
}

// Refuses wants one error for each of wants, in order.
func Refuses(t *testing.T, input string, opts fn.Options, wants ...string) {
	t.Helper()
	if got := Refusal(t, input, opts); !slices.EqualFunc(got, wants, strings.Contains) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(wants, "\n"))
	}
}

// Stream returns the objects as YAML.
func (r Rendered) Stream() string {
	var out bytes.Buffer
	if _, err := r.WriteTo(&out); err != nil {
		r.T.Fatal(err)
	}
	return out.String()
}

// Names lists the objects as Kind/name.
func (r Rendered) Names() (names []string) {
	for _, o := range r.Objects {
		names = append(names, o.Kind+"/"+o.Name)
	}
	return names
}

// At returns a field of Kind/name: text as it is, anything else as JSON, and "" if it is absent.
func (r Rendered) At(object, path string) string {
	r.T.Helper()
	i := slices.Index(r.Names(), object)
	if i < 0 {
		r.T.Fatalf("no %s among %v", object, r.Names())
	}
	manifest, err := yamltree.FromJSON(r.Objects[i].Unstructured())
	if err != nil {
		r.T.Fatal(err)
	}
	n, found := manifest.Locate(path)
	if !found {
		return ""
	} else if n.Kind == yamltree.String {
		return n.Text
	}
	data, err := n.MarshalJSON()
	if err != nil {
		r.T.Fatal(err)
	}
	return string(data)
}

// Has wants a field of Kind/name to be as At gives it.
func (r Rendered) Has(object, path, want string) {
	r.T.Helper()
	if got := r.At(object, path); got != want {
		r.T.Errorf("%s %s:\n got %s\nwant %s", object, path, got, want)
	}
}

// Lacks wants no object Kind/name.
func (r Rendered) Lacks(object string) {
	r.T.Helper()
	if slices.Contains(r.Names(), object) {
		r.T.Errorf("%s is among %v", object, r.Names())
	}
}

// Warns wants a warning with that text, or for "" none at all.
func (r Rendered) Warns(want string) {
	r.T.Helper()
	if got := r.Warnings.Error(); !strings.Contains(got, want) || (want == "" && got != "") {
		r.T.Errorf("warnings:\n%s\nwant %q", got, want)
	}
}

// FileNames lists the output directory.
func (r Rendered) FileNames(opts fn.FileOptions) (names []string) {
	r.T.Helper()
	files, err := r.Files(opts)
	if err != nil {
		r.T.Fatal(err)
	}
	for _, f := range files {
		names = append(names, f.Name)
	}
	return names
}

// Equal wants a list to have those items.
func Equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

// Everything returns the stream, the files and the lock as one text.
func (r Rendered) Everything() string {
	files, err := r.Files(fn.FileOptions{AllowSecrets: true})
	if err != nil {
		r.T.Fatal(err)
	}
	text := r.Stream() + string(r.Lock())
	for _, f := range files {
		text += f.Name + string(f.Data)
	}
	return text
}
