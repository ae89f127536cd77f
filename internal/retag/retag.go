// Package retag carries an overlay's images: to the containers of a Workload that kustomize cannot reach.
// Its field specs have no wildcard, so they miss every container that is keyed by name.
package retag

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/filters/imagetag"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// Apply applies the images of a kustomization file to the Workloads among objects.
func Apply(objects []*object.Object, kustomization *tree.Node) (problems diag.List) {
	var images []types.Image
	if kustomization.Get("images").Decode(&images).Failed() || images == nil {
		return nil // kustomize reports its own file
	}
	// kustomize may have done the main container already. Doing it again is harmless,
	// unless that adds a suffix twice, chains two entries or undoes a replacement.
	repeatable := kustomization.Get("replacements") == nil && !slices.ContainsFunc(images, func(a types.Image) bool {
		return a.TagSuffix != "" || (a.NewName != a.Name && slices.ContainsFunc(images, func(b types.Image) bool { return a.NewName == b.Name }))
	})
	for _, o := range objects {
		if o.GroupKind != object.Workload {
			continue
		}
		containers := slices.Concat(o.Node.Items("spec", "sidecars"), o.Node.Items("spec", "init"))
		if repeatable {
			containers = append(containers, o.Node.Get("spec"))
		}
		for _, container := range containers {
			if image := container.Get("image"); image.Is(tree.String) {
				if err := retag(image, images); err != nil {
					problems = append(problems, o.Errorf("spec", "the overlay's images cannot be applied: %v", err)...)
				}
			}
		}
	}
	return problems
}

func retag(ref *tree.Node, images []types.Image) error {
	for _, image := range images {
		// kustomize compiles a regular expression for each try, so plain misses are skipped.
		if !strings.HasPrefix(ref.Text, image.Name) && !strings.ContainsAny(image.Name, `*+?[(|\`) {
			continue
		}
		holder := yaml.NewMapRNode(&map[string]string{"image": ref.Text})
		if _, err := (imagetag.Filter{ImageTag: image, FsSlice: types.FsSlice{{Path: "image"}}}).Filter([]*yaml.RNode{holder}); err != nil {
			return err
		}
		ref.Text = holder.Field("image").Value.YNode().Value
	}
	return nil
}
