package layout

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

const defaultProfile = "self-managed-high-availability"

func adaptToCVO(objects []*object.Object) (problems diag.List) {
	type name struct {
		object.GroupKind
		name string
	}
	inDefault := map[name][]string{}
	for _, o := range objects {
		if slices.Contains(o.Profiles(), defaultProfile) {
			inDefault[name{o.GroupKind, o.Name}] = append(inDefault[name{o.GroupKind, o.Name}], o.Namespace)
		}
	}
	for _, o := range objects {
		if o.IsArmed() {
			problems = append(problems, o.Errorf("", "must be recreated (%s), which the CVO cannot do; give it a new name, or have the operator recreate it",
				o.Annotation(api.ReplaceForce))...)
		}
		for _, a := range slices.Clone(o.Annotations()) {
			if strings.HasPrefix(a.Key, api.ArgoPrefix) || strings.HasPrefix(a.Key, api.FluxPrefix) {
				o.Unannotate(a.Key)
			}
		}
		switch twins := inDefault[name{o.GroupKind, o.Name}]; {
		case o.IsSOPS():
			problems = append(problems, o.Errorf("", "is encrypted with SOPS, which the CVO cannot read")...)
		case o.HasProfile():
		case slices.Contains(twins, o.Namespace) || (o.Namespace == "" && twins != nil):
			problems = append(problems, o.Warnf("", "has no profile, and a copy of it has the default one, so the CVO will skip it")...)
		default:
			o.Annotate(api.CVOProfilePrefix+defaultProfile, "true")
		}
	}
	return problems
}

func cvoFiles(objects []*object.Object, images map[string]string) []File {
	index := object.NewIndex(objects)
	files := manifests(objects, func(o *object.Object) string {
		name := order.FileName(o)
		// One identity twice in a file fails the payload.
		if slices.ContainsFunc(index[o.ID], func(twin *object.Object) bool { return twin != o && order.FileName(twin) == name }) {
			digest := sha256.Sum256([]byte(o.Variant()))
			return fmt.Sprintf("%s-%x.yaml", strings.TrimSuffix(name, path.Ext(name)), digest[:3])
		}
		return name
	})
	stream := imageStream{APIVersion: "image.openshift.io/v1", Kind: "ImageStream", Spec: new(imageTags)}
	for _, name := range slices.Sorted(maps.Keys(images)) {
		tag := imageTag{Name: name}
		tag.From.Kind, tag.From.Name = "DockerImage", images[name]
		stream.Spec.Tags = append(stream.Spec.Tags, tag)
	}
	return append(files, file(ImageReferences, tree.Encode(&stream)))
}

type imageStream struct {
	APIVersion string     `json:"apiVersion"`
	Kind       string     `json:"kind"`
	Spec       *imageTags `json:"spec"`
}

type imageTags struct {
	Tags []imageTag `json:"tags"`
}

type imageTag struct {
	Name string `json:"name"`
	From struct {
		Kind string `json:"kind"`
		Name string `json:"name"`
	} `json:"from"`
}

// ImagesIn returns the references in an ImageStream, such as an image-references file, by name.
func ImagesIn(stream *tree.Node) map[string]string {
	images := map[string]string{}
	for _, tag := range stream.Items("spec", "tags") {
		images[tag.Str("name")] = tag.Str("from", "name")
	}
	return images
}
