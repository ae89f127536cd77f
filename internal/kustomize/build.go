// Package kustomize runs an overlay in process. It is the only package that imports krusty.
package kustomize

import (
	"fmt"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/retag"
	"render.gitops.dev/render/internal/tree"
)

// FileNames returns the names that a kustomization file may have.
func FileNames() []string { return konfig.RecognizedKustomizationFileNames() }

// IsFileName reports whether kustomize takes a file of that name for a kustomization.
func IsFileName(name string) bool {
	return slices.Contains(FileNames(), name)
}

// Builder builds overlays, and reads each file that they share once. It is safe for parallel use.
type Builder struct{ files sync.Map }

// keepPast stops kustomize from stripping the earlier names of objects, as a function would have seen them.
// It has no option for that.
var keepPast = sync.OnceFunc(func() {
	resource.BuildAnnotations = slices.DeleteFunc(slices.Clone(resource.BuildAnnotations), func(key string) bool {
		return slices.Contains(object.PastAnnotations, key)
	})
})

// Build returns what the function would get if it were the last transformer of the overlay in dir.
func (b *Builder) Build(dir string) input.Input {
	keepPast()
	var g *guard
	var in input.Input
	withSchema(func(has schema) (needs schema) {
		g = b.newGuard(has)
		in = g.build(dir)
		return g.needs
	})
	if !in.Problems.Failed() {
		in.Problems = slices.Concat(in.Problems, retag.Apply(in.Objects, g.top), g.unreachable(in.Objects))
		in.Objects, in.NameRules = append(in.Objects, g.config...), g.nameRules
	}
	return in
}

func (g *guard) build(dir string) input.Input {
	nodes, err := g.run(dir)
	// kustomize wraps the guard's findings in guesses about Git URLs, so they are reported as they were.
	if g.problems.Failed() {
		return input.Input{Name: dir, Problems: g.problems}
	} else if err != nil {
		return input.Input{Name: dir, Problems: diag.Errorf(dir, "kustomize: %s", g.explain(err))}
	}
	in := input.FromKustomize(dir, nodes)
	for _, o := range in.Objects {
		o.Sources = g.sourcesOf(o)
	}
	return in
}

func (g *guard) run(dir string) (nodes []*tree.Node, err error) {
	defer func() { // kustomize panics on some malformed input
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(g, dir)
	if err != nil {
		return nil, err
	}
	for _, r := range resources.Resources() {
		n, problems := tree.FromKustomize(r.YNode())
		nodes, g.problems = append(nodes, n), append(g.problems, problems.In(dir)...)
	}
	return nodes, nil
}
