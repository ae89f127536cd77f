package hash

import (
	"cmp"
	"errors"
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
	return manifest, removeSecretData(manifest, "")
}

func encode(object any) (*yamltree.Node, error) {
	value := reflect.ValueOf(object)
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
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
func removeSecretData(manifest *yamltree.Node, kindOfList string) error {
	kind := cmp.Or(manifest.Str("kind"), kindOfList)
	hasData := manifest.Get("data") != nil || manifest.Get("stringData") != nil
	if kind == "" && hasData {
		return errors.New("an object with data and no kind may be a Secret, whose data must not be hashed; set its kind")
	}
	if kind == "Secret" && cmp.Or(manifest.Str("apiVersion"), "v1") == "v1" {
		manifest.Delete("data")
		manifest.Delete("stringData")
	}
	itemKind, isList := strings.CutSuffix(kind, "List")
	var items []*yamltree.Node
	switch {
	case manifest.Is(yamltree.List):
		items = manifest.Kids
	case isList || kind == "":
		items = manifest.Items("items")
	}
	for _, item := range items {
		err := removeSecretData(item, itemKind)
		if err != nil {
			return err
		}
	}
	return nil
}
