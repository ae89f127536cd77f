package images_test

import (
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestNamedImagesFollowTheirPrecedence(t *testing.T) {
	set := func(name, images string) string {
		return Manifest("render.gitops.dev/v1alpha1", "ImageSet", name, "spec: {images: {"+images+"}}")
	}
	input := set("own", "a: own, b: own") + set("default", "a: default, b: default, c-1: default, d: default") +
		Workload("w", "imageSet: own", "image: explicit", "imageFrom: a",
			"env: {A: {imageFrom: a}, B: {imageFrom: b}, C: {imageFrom: c-1}, D: {imageFrom: d}}")
	env := func(name string) string {
		return map[string]string{"A_IMAGE": "env", "B_IMAGE": "env", "C_1_IMAGE": "env"}[name]
	}
	r := RenderWith(t, input, fn.Options{Images: map[string]string{"a": "flag"}, Env: env})
	r.Has("Deployment/w", MainContainer+".image", "explicit")
	r.Has("Deployment/w", MainContainer+".env",
		`[{"name":"A","value":"flag"},{"name":"B","value":"own"},{"name":"C","value":"env"},{"name":"D","value":"default"}]`)
	Render(t, input).Has("Deployment/w", MainContainer+".env[2].value", "default")

	Refuses(t, set("own", "a: x")+Workload("w", "imageSet: onw", "imageFrom: a"), fn.Options{},
		`no image set "onw"; the sets are: own`)
	Refuses(t, set("default", "a: x, b: x")+Workload("w", "imageFrom: c"), fn.Options{}, "the images are: a, b")

	hive := Render(t, Manifest("hive.openshift.io/v1", "ClusterImageSet", "ocp",
		"spec: {releaseImage: rel, installerImage: inst}")+
		Workload("w", "imageSet: ocp", "imageFrom: installer", "env: {R: {imageFrom: release}}"))
	hive.Has("Deployment/w", MainContainer+".image", "inst")
	hive.Has("Deployment/w", MainContainer+".env[0].value", "rel")
	hive.Has("ClusterImageSet/ocp", "spec.releaseImage", "rel")
}
