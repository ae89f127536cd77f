package pipeline_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/hash"
)

func TestOtherProjectsWorkloadsRestartForTheirConfig(t *testing.T) {
	for kind, apiVersion := range map[string]string{
		"Rollout": "argoproj.io/v1alpha1", "DeploymentConfig": "apps.openshift.io/v1",
		"CloneSet": "apps.kruise.io/v1alpha1", "Service": "serving.knative.dev/v1",
	} {
		hash := func(value string) string {
			return Render(t, Manifest("v1", "ConfigMap", "c", "data: {A: "+value+"}")+Manifest(apiVersion, kind, "a",
				"spec: {template: {spec: {containers: [{image: a, envFrom: [{configMapRef: {name: c}}]}]}}}")).At(kind+"/a",
				ConfigHash)
		}
		if hash("one") == hash("two") {
			t.Errorf("%s: the hash is %q for both", kind, hash("one"))
		}
	}
}

func TestAPodRestartsWhenAndOnlyWhenItsConfigChanges(t *testing.T) {
	const envFrom, secretFrom = "envFrom: [{configMapRef: {name: c}}]", "envFrom: [{secretRef: {name: c}}]"
	configMap := func(body string) string { return Manifest("v1", "ConfigMap", "c", body) }
	changing := configMap("data: {a: VALUE, b: same}")
	secret := Manifest("v1", "Secret", "c", "stringData: {a: VALUE, b: same}")
	volume := func(source string) string { return "volumes: [{name: v, " + source + "}]" }
	for name, c := range map[string]struct {
		source, pod, container string
		restarts               bool
	}{
		"envFrom":     {changing, "", envFrom, true},
		"its key":     {changing, "", "env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: a}}}]", true},
		"another key": {changing, "", "env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: b}}}]", false},
		"one key and then all": {
			changing,
			volume("configMap: {name: c}"),
			"env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: b}}}]",
			true,
		},
		"a volume":    {changing, volume("configMap: {name: c}"), "volumeMounts: [{name: v, mountPath: /v}]", true},
		"other items": {changing, volume("configMap: {name: c, items: [{key: b, path: b}]}"), "", false},
		"its subPath": {
			changing,
			volume("configMap: {name: c}"),
			"volumeMounts: [{name: v, mountPath: /v, subPath: a}]",
			true,
		},
		"another subPath": {
			changing,
			volume("configMap: {name: c}"),
			"volumeMounts: [{name: v, mountPath: /v, subPath: b}]",
			false,
		},
		"an init container":     {changing, "initContainers: [{name: i, image: i, " + envFrom + "}]", "", true},
		"a projected ConfigMap": {changing, volume("projected: {sources: [{configMap: {name: c}}]}"), "", true},
		"a projected Secret":    {secret, volume("projected: {sources: [{secret: {name: c}}]}"), "", true},
		"a Secret volume":       {secret, volume("secret: {secretName: c}"), "", true},
		"a Secret's key": {
			secret,
			"initContainers: [{name: i, image: i, env: [{name: A, valueFrom: {secretKeyRef: {name: c, key: a}}}]}]",
			"",
			true,
		},
		"a pull secret":     {secret, "imagePullSecrets: [{name: c}]", "", false},
		"a namesake Secret": {secret, "", envFrom, false},
		"binaryData":        {configMap("binaryData: {a: VALUE}"), "", envFrom, true},
		"only labels":       {Manifest("v1", "ConfigMap", "c, labels: {a: VALUE}", "data: {a: a}"), "", envFrom, false},
		"another namespace": {strings.Replace(changing, "shop", "other", 1), "", envFrom, false},
		"no namespace":      {strings.Replace(changing, "namespace: shop, ", "", 1), "", envFrom, true},
		"an opted-out source": {
			Manifest("v1", "ConfigMap", `c, annotations: {render.gitops.dev/restart: "false"}`, "data: {a: VALUE}"),
			"",
			envFrom,
			false,
		},
		"a SealedSecret": {
			Manifest("bitnami.com/v1alpha1", "SealedSecret", "c", "spec: {encryptedData: {a: VALUE}}"),
			"",
			secretFrom,
			true,
		},
		"a SOPS Secret": {
			Manifest("v1", "Secret", "c", "data: {a: 'ENC[VALUE]'}", "sops: {mac: m}"),
			"",
			secretFrom,
			true,
		},
		"only a SOPS timestamp": {
			Manifest("v1", "Secret", "c", "data: {a: 'ENC[a]'}", "sops: {mac: VALUE}"),
			"",
			secretFrom,
			false,
		},
		"two sources that swap": {
			configMap("data: {a: VALUE}") + Manifest("v1", "ConfigMap", "d", "data: {a: OTHER}"),
			"",
			"envFrom: [{configMapRef: {name: c}}, {configMapRef: {name: d}}]",
			true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			hash := func(value, other string) string {
				return Render(t, strings.NewReplacer("VALUE", value, "OTHER", other).Replace(c.source)+
					Deployment("d", c.pod, c.container)).At("Deployment/d", ConfigHash)
			}
			if before, after := hash("AAAA", "BBBB"), hash("BBBB", "AAAA"); (before != after) != c.restarts {
				t.Errorf("config-hash %q, then %q", before, after)
			}
		})
	}
}

func TestConfigAltersOnlyItsOwnPodTemplateAndReplicasNone(t *testing.T) {
	fleet := func(level, replicas string) Rendered {
		return Render(t, Workload("a", "config: {LEVEL: "+level+"}", "replicas: "+replicas)+
			Workload("b", "config: {LEVEL: info}")+Workload("c"))
	}
	before := fleet("info", "1")
	configured := fleet("debug", "1")
	scaled := fleet("info", "5")
	for _, name := range []string{"Deployment/a", "Deployment/b", "Deployment/c"} {
		template := before.At(name, "spec.template")
		if changed := configured.At(name, "spec.template") != template; changed != (name == "Deployment/a") {
			t.Errorf("%s: changed is %t", name, changed)
		}
		scaled.Has(name, "spec.template", template)
	}
	before.Has("Deployment/c", ConfigHash, "")
}

func TestAWorkloadCanOptOutOfRestarts(t *testing.T) {
	r := Render(t, strings.Replace(Workload("a", "config: {A: a}"), "shop}",
		`shop, annotations: {render.gitops.dev/restart: "false"}}`, 1)+
		Workload("b", "envFrom: [{configMapRef: {name: a}}]"))
	r.Has("Deployment/a", ConfigHash, "")
	if r.At("Deployment/b", ConfigHash) == "" {
		t.Error("the opt-out spread to another reader of the ConfigMap")
	}
}

func TestConfigHashJoinsItsSharesInTheDocumentedOrder(t *testing.T) {
	sources := Manifest("v1", "ConfigMap", "c", "data: {a: one, b: two}") +
		Manifest("v1", "Secret", "s", "stringData: {a: three}")
	whole := hash.ConfigMap(map[string][]byte{"a": []byte("one"), "b": []byte("two")})
	oneKey := hash.ConfigMap(map[string][]byte{"b": []byte("two")})
	secret, err := hash.Secret("shop", map[string][]byte{"a": []byte("three")})
	if err != nil {
		t.Fatal(err)
	}
	const configMapRef, secretRef = "{configMapRef: {name: c}}", "{secretRef: {name: s}}"
	const keyB = "env: [{name: B, valueFrom: {configMapKeyRef: {name: c, key: b}}}]"
	readers := []struct {
		name, container string
		want            hash.Digest
	}{
		{"map-first", "envFrom: [" + configMapRef + ", " + secretRef + "]", hash.Config(whole, secret)},
		{"maps-before-secrets", "envFrom: [" + secretRef + ", " + configMapRef + "]", hash.Config(whole, secret)},
		{"env-last", keyB + ", envFrom: [" + secretRef + "]", hash.Config(secret, oneKey)},
		{"twice", "envFrom: [" + configMapRef + ", " + secretRef + ", " + configMapRef + "]", hash.Config(whole, secret)},
		{"one-key", keyB, hash.Config(oneKey)},
	}
	// In one render, since pods that read one source share its digest.
	for _, reader := range readers {
		sources += Deployment(reader.name, "", reader.container)
	}
	out := Render(t, sources)
	for _, reader := range readers {
		out.Has("Deployment/"+reader.name, ConfigHash, reader.want.String())
	}
}

func TestConfigHashSeesBytesAndNotTheirEncoding(t *testing.T) {
	hashOf := func(kind, data string) string {
		reader := Deployment("d", "", "envFrom: [{configMapRef: {name: c}}, {secretRef: {name: c}}]")
		return Render(t, Manifest("v1", kind, "c", data)+reader).At("Deployment/d", ConfigHash)
	}
	cases := []struct{ kind, one, other string }{
		{"Secret", "stringData: {a: one}", "data: {a: b25l}"},
		{"Secret", "stringData: {a: one}", "data: {a: dHdv}\nstringData: {a: one}"},
		{"ConfigMap", "data: {a: one}", "binaryData: {a: b25l}"},
	}
	for _, c := range cases {
		want := hashOf(c.kind, c.one)
		if want == "" || hashOf(c.kind, c.other) != want {
			t.Errorf("%+v: the hashes differ, or there is none", c)
		}
	}
}
