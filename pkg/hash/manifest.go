package hash

import (
	"cmp"
	"reflect"
	"strings"

	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
)

// manifestOf returns the manifest that a Go value stands for.
func manifestOf(object any) (*yamltree.Node, error) {
	if manifest, isRendered := object.(*yamltree.Node); isRendered {
		return manifest, nil
	}
	manifest, err := encode(object)
	if err != nil {
		return nil, err
	}
	removeSecretData(manifest, manifest.Str("kind"))
	return manifest, nil
}

func encode(object any) (*yamltree.Node, error) {
	value := reflect.Indirect(reflect.ValueOf(object))
	if value.Kind() != reflect.Struct {
		return yamltree.FromJSON(object)
	}
	pointer := reflect.New(value.Type()) // Unstructured writes its JSON only through a pointer
	pointer.Elem().Set(value)
	if !strings.HasPrefix(value.Type().PkgPath(), "k8s.io/api/") {
		return yamltree.FromJSON(pointer.Interface())
	}
	// encoding/json would add empty structs, such as status, that no manifest has.
	manifest := yamltree.Encode(pointer.Interface())
	if value.FieldByName("TypeMeta").IsValid() {
		addTypeMeta(manifest, value.Type())
	}
	return manifest, nil
}

// addTypeMeta fills in the kind and apiVersion, which client-go leaves empty.
func addTypeMeta(manifest *yamltree.Node, t reflect.Type) {
	manifest.Set("kind", yamltree.NewString(t.Name()))
	if apiVersion := cmp.Or(manifest.Str("apiVersion"), kinds.APIVersionOf(t)); apiVersion != "" {
		manifest.Set("apiVersion", yamltree.NewString(apiVersion))
	}
}

// removeSecretData also covers a Secret that lacks its apiVersion, and the items of a list, which may lack their kind.
func removeSecretData(manifest *yamltree.Node, kind string) {
	if kind == "Secret" && cmp.Or(manifest.Str("apiVersion"), "v1") == "v1" {
		manifest.Delete("data")
		manifest.Delete("stringData")
	}
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		for _, item := range manifest.Items("items") {
			removeSecretData(item, cmp.Or(item.Str("kind"), itemKind, "Secret"))
		}
	}
}
