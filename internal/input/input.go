// Package input is what the pipeline starts from, wherever it was read.
package input

import (
	"maps"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/tree"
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
		all.Unparsed = append(all.Unparsed, in.Unparsed...)
		all.Authored, all.ByLevel = all.Authored || in.Authored, all.ByLevel || in.ByLevel
		maps.Copy(all.Images, in.Images)
		for kind, rules := range in.NameRules {
			all.NameRules[kind] = append(all.NameRules[kind], rules...)
		}
	}
	return all
}
