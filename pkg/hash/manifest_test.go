package hash_test

import (
	"encoding/json"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/hash"
)

func canonical[T any](t *testing.T, object T) string {
	data, err := hash.Canonical(object)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestATypedObjectHasTheHashOfItsManifest(t *testing.T) {
	for _, o := range Render(t, Database("1Gi", "ports: {sql: 5432}", "config: {A: a}")).Objects {
		typed := map[string]runtime.Object{
			"ServiceAccount":      &corev1.ServiceAccount{},
			"ConfigMap":           &corev1.ConfigMap{},
			"Service":             &corev1.Service{},
			"StatefulSet":         &appsv1.StatefulSet{},
			"PodDisruptionBudget": &policyv1.PodDisruptionBudget{},
		}[o.Kind]
		err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Unstructured().Object, typed)
		if err != nil {
			t.Fatal(err)
		}
		typed.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // as client-go returns it
		digest, err := hash.Content(typed)
		if err != nil || digest.String() != o.Annotation("render.gitops.dev/content-hash") {
			t.Errorf("%s (%v):\n got %s\nwant %s", o.ID, err, canonical(t, typed), canonical(t, o.Unstructured()))
		}
	}
}

func TestASecretsDataIsNeverContent(t *testing.T) {
	secret := corev1.Secret{
		Data:       map[string][]byte{"password": []byte("a")},
		StringData: map[string]string{"password": "a"},
	}
	bare := map[string]any{"kind": "Secret", "stringData": secret.StringData}
	for _, form := range []string{
		canonical(t, secret),
		canonical(t, &secret),
		canonical(t, bare),
		canonical(t, unstructured.Unstructured{Object: bare}),
		canonical(t, corev1.SecretList{Items: []corev1.Secret{secret}}),
		canonical(t, new(&secret)),
		canonical(t, []map[string]any{bare}),
		canonical(t, map[string]any{"items": []any{bare}}),
	} {
		if strings.Contains(form, "password") {
			t.Errorf("got %s", form)
		}
	}
	for _, kindless := range []any{
		map[string]any{"stringData": secret.StringData},
		[]corev1.Secret{secret},
		struct{ corev1.Secret }{secret},
		corev1.List{Items: []runtime.RawExtension{{Object: &secret}}},
	} {
		_, err := hash.Content(kindless)
		if err == nil {
			t.Errorf("a %T with no kind was hashed", kindless)
		}
	}
}

func TestDeliveryMarksAreNotContent(t *testing.T) {
	for _, key := range []string{
		"argocd.argoproj.io/sync-options", "argocd.argoproj.io/sync-wave", "argocd.argoproj.io/compare-options",
		"kustomize.toolkit.fluxcd.io/force", "kustomize.toolkit.fluxcd.io/prune",
		"kustomize.toolkit.fluxcd.io/substitute", "operator.openshift.io/spec-hash",
		"kubectl.kubernetes.io/last-applied-configuration", "render.gitops.dev/replace-force",
	} {
		got := canonical(t, json.RawMessage(`{"metadata": {"annotations": {"`+key+`": "x"}}}`))
		if got != "{}" {
			t.Errorf("got %s", got)
		}
	}
}
