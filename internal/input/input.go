// Package input is what the pipeline starts from, wherever it was read.
package input

import (
	"maps"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Input is the objects of one render, and the problems met in reading them.
type Input struct {
	// Name says where the input came from, for messages.
	Name     string
	Objects  []*object.Object
	Problems diag.List
	// Unparsed holds the files that a reader was told to leave as text.
	Unparsed []Text
	// NameRules are the name references that a kustomization has configured, by the referrer's kind.
	NameRules map[string][]refs.Rule
	// Checks look for faults of the input that show only once its Workloads are expanded.
	Checks []func(objects []*object.Object) diag.List
	// Images are the entries of an image-references file.
	Images map[string]string
	// Authored says that some file is not render's own output.
	Authored bool
	// ByLevel says that the input is a directory in the Flux layout.
	ByLevel bool
}

// Text is documents of one file.
type Text struct {
	File   string
	Chunks []tree.Chunk
}

// FromFile reads YAML or JSON. The objects keep orderedAs as their file name, unless it is "".
func FromFile(name, orderedAs string, data []byte) Input {
	objects, problems := object.Parse(name, data)
	if orderedAs != "" {
		for i, o := range objects {
			o.OrderedAs, o.Position = orderedAs, i
		}
	}
	return Input{Name: name, Objects: objects, Problems: problems}
}

// Parse is FromFile for a file that keeps its name if that is a run-level one.
func Parse(name string, data []byte) Input {
	return FromFile(name, order.KeptName(name), data)
}

// FromKustomize wraps resources that have been through kustomize.
func FromKustomize(name string, resources []*tree.Node) Input {
	objects, problems := object.FromNodes(name, resources)
	for _, o := range objects {
		o.Node.MarkRewritten()
		if o.SetPastAside(); o.Info.ClusterScoped && !o.IsSOPS() {
			o.Node.Delete("metadata", "namespace") // kustomize gives one to the kinds that it does not know
		}
	}
	return Input{Name: name, Objects: objects, Problems: problems, Authored: true}
}

// Join returns several inputs as one.
func Join(name string, inputs []Input) Input {
	all := Input{Name: name, NameRules: map[string][]refs.Rule{}, Images: map[string]string{}}
	for _, in := range inputs {
		all.Objects, all.Problems = append(all.Objects, in.Objects...), append(all.Problems, in.Problems...)
		all.Checks = append(all.Checks, in.Checks...)
		all.Unparsed = append(all.Unparsed, in.Unparsed...)
		all.Authored, all.ByLevel = all.Authored || in.Authored, all.ByLevel || in.ByLevel
		maps.Copy(all.Images, in.Images)
		for kind, rules := range in.NameRules {
			all.NameRules[kind] = append(all.NameRules[kind], rules...)
		}
	}
	return all
}

// CheckGenerated runs the input's Checks on the objects that it has become.
func (in Input) CheckGenerated(objects []*object.Object) (problems diag.List) {
	for _, check := range in.Checks {
		problems = append(problems, check(objects)...)
	}
	return problems
}

// FromFunctionConfig returns what the config of the KRM function adds to a render.
// A config that only carries the function's annotation adds nothing; any other is read or refused, never passed over.
func FromFunctionConfig(name string, config *tree.Node) Input {
	hasBody := slices.ContainsFunc(config.Items(), func(field *tree.Node) bool {
		isEmpty := field.Str() == "" && len(field.Kids) == 0
		return !isEmpty && !slices.Contains([]string{"apiVersion", "kind", "metadata"}, field.Key)
	})
	version := config.Str("apiVersion")
	isOurs := strings.HasPrefix(version, api.Group+"/")
	switch {
	case !hasBody && (!isOurs || version == api.APIVersion):
		return Input{}
	case !isOurs:
		return Input{Problems: diag.Errorf(name, "the function's config is a %s %s, which render does not read; "+
			"write its settings in the spec of a %s %s", version, config.Str("kind"), api.APIVersion, api.KindFunction)}
	}
	return FromKustomize(name, []*tree.Node{config})
}
