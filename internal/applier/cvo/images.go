package cvo

import (
	"maps"
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/output"
	"render.gitops.dev/render/internal/yamltree"
)

// ImageReferences is the file that lists an operator's images, which oc replaces with those of the release.
const ImageReferences = "image-references"

func imageReferences(images map[string]string) output.File {
	stream := imageStream{APIVersion: "image.openshift.io/v1", Kind: "ImageStream", Spec: new(imageTags)}
	for _, name := range slices.Sorted(maps.Keys(images)) {
		tag := imageTag{Name: name}
		tag.From.Kind = "DockerImage"
		tag.From.Name = images[name]
		stream.Spec.Tags = append(stream.Spec.Tags, tag)
	}
	return output.NewFile(ImageReferences, yamltree.Encode(&stream))
}

// mergeImageNames leaves one name for each image, since oc refuses a reference that stands twice in image-references.
// Only a name that render has made up can go: the release replaces a chosen one by an image of its own.
func mergeImageNames(images map[string]string, chosen map[string]bool) (problems diag.List) {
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
func ImagesIn(stream *yamltree.Node) map[string]string {
	images := map[string]string{}
	for _, tag := range stream.Items("spec", "tags") {
		images[tag.Str("name")] = tag.Str("from", "name")
	}
	return images
}
