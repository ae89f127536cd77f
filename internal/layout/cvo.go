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
	problems = spreadOverLevels(objects)
	for _, o := range objects {
		problems = append(problems, checkFeatureSets(o)...)
		nameJobByRelease(o)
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
		case o.NeedsDecryption():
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

// featureSets are those that the CVO knows. It skips a manifest that names any other.
var featureSets = []string{"CustomNoUpgrade", "Default", "DevPreviewNoUpgrade", "OKD", "TechPreviewNoUpgrade"}

func checkFeatureSets(o *object.Object) (problems diag.List) {
	field := tree.Join("metadata.annotations", api.CVOFeatureSet)
	for _, name := range o.FeatureSets() {
		if !slices.Contains(featureSets, name) {
			problems = append(problems, o.Errorf(field, "the CVO knows no feature set %q, and would never apply the object; "+
				"the sets are: %s", name, diag.Choices(featureSets))...)
		}
	}
	if o.FeatureSets() != nil && o.Annotation(api.CVOFeatureGate) != "" {
		problems = append(problems, o.Errorf(field, "cannot go with %s; keep one", api.CVOFeatureGate)...)
	}
	return problems
}

// nameJobByRelease gives a Job that must run again the version of its release, which oc fills in.
// The CVO only updates a Job, and the server refuses the next release's images as a change to its template.
func nameJobByRelease(o *object.Object) {
	const suffix = "-" + api.SnapshotVersion
	runsAgain := o.Owner != nil || o.IsHook()
	if o.GroupKind != object.Job || !runsAgain || strings.HasSuffix(o.Name, suffix) || o.Node.Str("metadata", "name") == "" {
		return
	}
	o.OrderedAs = order.FileName(o)
	o.Node.Get("metadata").Set("name", tree.NewString(o.Name+suffix))
	o.ReadIdentity()
}

// MergeImageNames leaves one name for each image, since oc refuses a reference that stands twice in image-references.
// Only a name that render has made up can go: the release replaces a chosen one by an image of its own.
func MergeImageNames(images map[string]string, chosen map[string]bool) (problems diag.List) {
	names := slices.Sorted(maps.Keys(images))
	nameOf := map[string]string{}
	for _, name := range names {
		if !chosen[name] {
			continue
		}
		if other, taken := nameOf[images[name]]; taken {
			problems = append(problems, diag.Errorf("", "the images %q and %q are both %s, and oc could not tell them apart; "+
				"use one name, or two references", other, name, images[name])...)
		}
		nameOf[images[name]] = name
	}
	for _, name := range names {
		if _, taken := nameOf[images[name]]; !taken {
			nameOf[images[name]] = name
		} else if !chosen[name] {
			delete(images, name)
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
