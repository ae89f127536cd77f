// Package krm runs the pipeline as a KRM function: a ResourceList in, and a ResourceList out.
package krm

import (
	"cmp"
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/output"
	"render.gitops.dev/render/internal/parallel"
	"render.gitops.dev/render/internal/pipeline"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/internal/source/kustomize/overlay"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

const listKind = "ResourceList"

// Process answers a ResourceList. kustomization is the overlay that lists the function, and may be empty.
// If the render fails, the answer has the items as they came, and the errors as results.
// It is nil if the input is no list.
func Process(resourceList []byte, kustomization *overlay.Overlay, opts pipeline.Options) ([]byte, diag.List) {
	list, problems := parse(resourceList)
	if list == nil {
		return nil, problems
	}
	in, local := readItems(list)
	in.Problems = append(in.Problems, problems...)
	kustomization.Apply(&in)
	result, problems := pipeline.Run(&in, opts)
	if result == nil {
		unchanged, _ := parse(resourceList) // the render has used up the first copy
		unchanged.KeepSpelling()
		items := formatItems(unchanged.Items("items"), readComments(resourceList, unchanged))
		return answer(items, unchanged, problems), problems
	}
	items := parallel.Map(append(result.Objects, local...), func(o *kube.Object) *yamltree.Node {
		o.RestoreHistory(output.FileName(o))
		return o.Node
	})
	return answer(formatItems(items, readComments(resourceList, list)), list, problems), problems
}

// parse returns nil unless data is one ResourceList.
func parse(data []byte) (*yamltree.Node, diag.List) {
	docs, problems := yamltree.Parse(data)
	problems = problems.In(listKind).WithCode(diag.Unreadable)
	if problems.Failed() {
		return nil, problems
	}
	if len(docs) != 1 || docs[0].Str("kind") != listKind || docs[0].Get("items").Is(yamltree.Map) {
		return nil, diag.Errorf("", "with no command, render is a KRM function and reads one ResourceList; "+
			"to render manifests, use render build -").WithCode(diag.Unreadable)
	}
	return docs[0], problems
}

// readItems sets aside the local config, which the host will drop, so that it counts for no hash and gets no mark.
func readItems(list *yamltree.Node) (in source.Input, local []*kube.Object) {
	in = source.FromKustomize("", list.Items("items"))
	var rendered []*kube.Object
	for _, o := range in.Objects {
		o.File = cmp.Or(o.KustomizeHistory.Path(), o.File)
		if o.IsLocal() && o.Group != api.Group {
			local = append(local, o)
		} else {
			rendered = append(rendered, o)
		}
	}
	in.Objects = rendered

	// The config may be a Workload that is an item too.
	config := source.FromFunctionConfig("functionConfig", list.Get("functionConfig"))
	for _, o := range config.Objects {
		if !slices.ContainsFunc(rendered, func(item *kube.Object) bool { return item.ID == o.ID }) {
			in.Objects = append(in.Objects, o)
		}
	}
	in.Problems = append(in.Problems, config.Problems...)
	return in, local
}

// formatItems writes the entries of a list, in batches that are formatted in parallel.
func formatItems(items []*yamltree.Node, comments comments) [][]byte {
	const batchSize, usualItemSize = 64, 1024
	return parallel.Map(slices.Collect(slices.Chunk(items, batchSize)), func(batch []*yamltree.Node) []byte {
		text := make([]byte, 0, usualItemSize*len(batch))
		for i, item := range batch {
			entry := yamltree.Node{Kind: yamltree.List, Kids: batch[i : i+1]}
			if commented := comments[item]; commented != nil {
				text = append(text, withComments(entry.AppendYAML(nil), commented)...)
			} else {
				text = entry.AppendYAML(text)
			}
		}
		return text
	})
}

// answer keeps the results of the functions that ran before this one.
func answer(items [][]byte, request *yamltree.Node, problems diag.List) []byte {
	head := "apiVersion: config.kubernetes.io/v1\nkind: " + listKind + "\nitems:\n"
	if len(items) == 0 {
		head = "apiVersion: config.kubernetes.io/v1\nkind: " + listKind + "\nitems: []\n"
	}
	request.Get("results").KeepSpelling()
	parts := append([][]byte{[]byte(head)}, items...)
	if results := slices.Concat(request.Items("results"), resultsOf(problems)); len(results) > 0 {
		tail := yamltree.NewMap()
		tail.Set("results", &yamltree.Node{Kind: yamltree.List, Kids: results})
		parts = append(parts, tail.AppendYAML(nil))
	}
	return slices.Concat(parts...)
}
