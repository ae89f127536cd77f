package fn

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/overlay"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

const inputName = "ResourceList"

// Process is the KRM function: it takes a ResourceList and returns one, with any warnings. Its error is a Problems.
// kustomization is the file that lists the function, or nil; its images reach sidecars and init containers.
func Process(resourceList, kustomization []byte, opts Options) ([]byte, Problems, error) {
	docs, _ := tree.Parse(kustomization) // kustomize has read it already
	onlyTop := func(path string) (string, []*tree.Node) {
		if path != konfig.DefaultKustomizationFileName() {
			return path, nil
		}
		return path, docs
	}
	return ProcessOverlay(resourceList, overlay.Load(".", onlyTop), opts)
}

// ProcessOverlay is Process for a caller that can read the kustomizations below the top one too.
func ProcessOverlay(resourceList []byte, kustomization *overlay.Overlay, opts Options) ([]byte, Problems, error) {
	docs, problems := tree.Parse(resourceList)
	if problems.Failed() {
		return nil, nil, problems.In(inputName)
	}
	if len(docs) != 1 || docs[0].Str("kind") != inputName || docs[0].Get("items").Is(tree.Map) {
		return nil, nil, diag.Errorf("", "with no command, render is a KRM function and reads one ResourceList; to render manifests, use render build -")
	}
	in := input.FromKustomize("", docs[0].Items("items"))
	local := setLocalAside(&in)
	addConfig(&in, docs[0].Get("functionConfig"))
	kustomization.Apply(&in)
	result, err := Render(in, opts)
	if err != nil {
		return nil, nil, err
	}
	items := par.Map(slices.Collect(slices.Chunk(append(result.Objects, local...), 64)), func(batch []*object.Object) []byte {
		list := tree.Node{Kind: tree.List}
		for _, o := range batch {
			o.RestorePast(order.FileName(o))
			list.Kids = append(list.Kids, o.Node)
		}
		return list.AppendYAML(make([]byte, 0, 1024*len(batch)))
	})
	head := []byte("apiVersion: config.kubernetes.io/v1\nkind: " + inputName + "\nitems:\n")
	return slices.Concat(append([][]byte{head}, items...)...), result.Warnings, nil
}

// setLocalAside takes out what the host will drop, so that it counts for no hash and gets no mark.
func setLocalAside(in *Input) (local []*object.Object) {
	in.Objects = slices.DeleteFunc(in.Objects, func(o *object.Object) bool {
		o.File = cmp.Or(o.Past.Path(), o.File)
		if !o.IsLocal() || o.Group == api.Group {
			return false
		}
		local = append(local, o)
		return true
	})
	return local
}

// addConfig adds the function's options, or a Workload that is the function's config and not an item too.
func addConfig(in *Input, config *tree.Node) {
	own := input.FromFunctionConfig("functionConfig", config)
	for _, o := range own.Objects {
		if !slices.ContainsFunc(in.Objects, func(item *object.Object) bool { return item.ID == o.ID }) {
			in.Objects = append(in.Objects, o)
		}
	}
	in.Problems = append(in.Problems, own.Problems...)
}
