package fn_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"render.gitops.dev/render/internal/tree"
	"render.gitops.dev/render/pkg/fn"
)

const (
	configHash  = "spec.template.metadata.annotations[render.gitops.dev/config-hash]"
	syncOptions = "metadata.annotations[argocd.argoproj.io/sync-options]"
	syncWave    = "metadata.annotations[argocd.argoproj.io/sync-wave]"
	armedFor    = "metadata.annotations[render.gitops.dev/replace-force]"
	podSpec     = "spec.template.spec"
	app         = podSpec + ".containers[0]"
)

// workload returns a Workload in the namespace shop. Its spec starts on line 6, one line for each of spec, then an image if it has none.
func workload(name string, spec ...string) string {
	if !slices.ContainsFunc(spec, func(line string) bool { return strings.HasPrefix(line, "ima") || strings.HasPrefix(line, "img") }) {
		spec = append(spec, "image: example.com/a:1")
	}
	return "---\napiVersion: render.gitops.dev/v1alpha1\nkind: Workload\nmetadata: {name: " + name + ", namespace: shop}\nspec:\n  " + strings.Join(spec, "\n  ") + "\n"
}

// manifest returns an object in the namespace shop. name may go on with more metadata.
func manifest(apiVersion, kind, name string, body ...string) string {
	return "---\napiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {namespace: shop, name: " + name + "}\n" + strings.Join(body, "\n") + "\n"
}

// deployment returns a plain Deployment. pod and container are more fields of those, in flow style.
func deployment(name, pod, container string) string {
	return manifest("apps/v1", "Deployment", name, "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {"+
		"containers: [{name: a, image: a, "+container+"}], "+pod+"}}}")
}

// rendered is a successful render.
type rendered struct {
	t *testing.T
	*fn.Result
}

func render(t *testing.T, input string) rendered {
	t.Helper()
	return renderWith(t, input, fn.Options{})
}

func renderWith(t *testing.T, input string, opts fn.Options) rendered {
	t.Helper()
	result, err := fn.Render(fn.Parse("in.yaml", []byte(input)), opts)
	if err != nil {
		t.Fatalf("%v\n%s", err, input)
	}
	return rendered{t, result}
}

// refusal returns the errors of a render that must fail.
func refusal(t *testing.T, input string, opts fn.Options) (errors []string) {
	t.Helper()
	_, err := fn.Render(fn.Parse("in.yaml", []byte(input)), opts)
	if err == nil {
		t.Fatalf("no error for:\n%s", input)
	}
	return slices.DeleteFunc(strings.Split(err.Error(), "\n"), func(line string) bool { return !strings.HasPrefix(line, "error") })
}

// refuses wants one error for each of wants, in order.
func refuses(t *testing.T, input string, opts fn.Options, wants ...string) {
	t.Helper()
	if got := refusal(t, input, opts); !slices.EqualFunc(got, wants, strings.Contains) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(wants, "\n"))
	}
}

func (r rendered) stream() string {
	var out bytes.Buffer
	if _, err := r.WriteTo(&out); err != nil {
		r.t.Fatal(err)
	}
	return out.String()
}

// names lists the objects as Kind/name.
func (r rendered) names() (names []string) {
	for _, o := range r.Objects {
		names = append(names, o.Kind+"/"+o.Name)
	}
	return names
}

// at returns a field of Kind/name: text as it is, anything else as JSON, and "" if it is absent.
func (r rendered) at(object, path string) string {
	r.t.Helper()
	i := slices.Index(r.names(), object)
	if i < 0 {
		r.t.Fatalf("no %s among %v", object, r.names())
	}
	n, found := r.Objects[i].Node.Locate(path)
	if !found {
		return ""
	} else if n.Kind == tree.String {
		return n.Text
	}
	data, err := n.MarshalJSON()
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

func (r rendered) has(object, path, want string) {
	r.t.Helper()
	if got := r.at(object, path); got != want {
		r.t.Errorf("%s %s:\n got %s\nwant %s", object, path, got, want)
	}
}

func (r rendered) lacks(object string) {
	r.t.Helper()
	if slices.Contains(r.names(), object) {
		r.t.Errorf("%s is among %v", object, r.names())
	}
}

func (r rendered) warns(want string) {
	r.t.Helper()
	if got := r.Warnings.Error(); !strings.Contains(got, want) || (want == "" && got != "") {
		r.t.Errorf("warnings:\n%s\nwant %q", got, want)
	}
}

func (r rendered) files(opts fn.FileOptions) (names []string) {
	r.t.Helper()
	files, err := r.Files(opts)
	if err != nil {
		r.t.Fatal(err)
	}
	for _, f := range files {
		names = append(names, f.Name)
	}
	return names
}

func equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}
