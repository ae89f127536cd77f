package pipeline_test

import (
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestAnImmutableImageSetCannotBeEdited(t *testing.T) {
	config := func(spec string) string {
		return Manifest("render.gitops.dev/v1alpha1", "ImageSet", "default", "spec: {"+spec+"}") +
			Workload("a", "imageFrom: a")
	}
	r := NewRepo(t, config("immutable: true, images: {a: one}"))
	r.Build(config("images: {a: one}, immutable: yes"))
	r.Refuses(config("immutable: true, images: {a: two}"), "is immutable")
	r.Refuses(config("images: {a: one}"), "is immutable")
	r.Settle(config("images: {a: two}"), fn.SettleOptions{Forget: []string{"ImageSet/shop/default"}})
	r.Build(config("images: {a: two}"))
}

func TestTheLockMayBeAnItemOfTheInput(t *testing.T) {
	lock := string(NewRepo(t, Database("10Gi")).Lock)
	out := Render(t, lock+Database("20Gi"))
	out.Has("StatefulSet/db", ArmedFor, "volumeClaimTemplates[data] storage 10Gi -> 20Gi")
	out.Lacks("Lock/render")
	Refuses(t, lock+Database("20Gi"), fn.Options{Lock: NewRepo(t, Database("5Gi")).Lock}, "a render has one lock")
}
