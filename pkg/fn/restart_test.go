package fn_test

import (
	"strings"
	"testing"
)

func TestAPodRestartsWhenAndOnlyWhenItsConfigChanges(t *testing.T) {
	const envFrom, secretFrom = "envFrom: [{configMapRef: {name: c}}]", "envFrom: [{secretRef: {name: c}}]"
	configMap := func(body string) string { return manifest("v1", "ConfigMap", "c", body) }
	changing, secret := configMap("data: {a: VALUE, b: same}"), manifest("v1", "Secret", "c", "stringData: {a: VALUE, b: same}")
	volume := func(source string) string { return "volumes: [{name: v, " + source + "}]" }
	for name, c := range map[string]struct {
		source, pod, container string
		restarts               bool
	}{
		"envFrom":               {changing, "", envFrom, true},
		"its key":               {changing, "", "env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: a}}}]", true},
		"another key":           {changing, "", "env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: b}}}]", false},
		"one key and then all":  {changing, volume("configMap: {name: c}"), "env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: b}}}]", true},
		"a volume":              {changing, volume("configMap: {name: c}"), "volumeMounts: [{name: v, mountPath: /v}]", true},
		"other items":           {changing, volume("configMap: {name: c, items: [{key: b, path: b}]}"), "", false},
		"its subPath":           {changing, volume("configMap: {name: c}"), "volumeMounts: [{name: v, mountPath: /v, subPath: a}]", true},
		"another subPath":       {changing, volume("configMap: {name: c}"), "volumeMounts: [{name: v, mountPath: /v, subPath: b}]", false},
		"an init container":     {changing, "initContainers: [{name: i, image: i, " + envFrom + "}]", "", true},
		"a projected ConfigMap": {changing, volume("projected: {sources: [{configMap: {name: c}}]}"), "", true},
		"a projected Secret":    {secret, volume("projected: {sources: [{secret: {name: c}}]}"), "", true},
		"a Secret volume":       {secret, volume("secret: {secretName: c}"), "", true},
		"a Secret's key":        {secret, "initContainers: [{name: i, image: i, env: [{name: A, valueFrom: {secretKeyRef: {name: c, key: a}}}]}]", "", true},
		"a pull secret":         {secret, "imagePullSecrets: [{name: c}]", "", false},
		"a namesake Secret":     {secret, "", envFrom, false},
		"binaryData":            {configMap("binaryData: {a: VALUE}"), "", envFrom, true},
		"only labels":           {manifest("v1", "ConfigMap", "c, labels: {a: VALUE}", "data: {a: a}"), "", envFrom, false},
		"another namespace":     {strings.Replace(changing, "shop", "other", 1), "", envFrom, false},
		"no namespace":          {strings.Replace(changing, "namespace: shop, ", "", 1), "", envFrom, true},
		"an opted-out source":   {manifest("v1", "ConfigMap", `c, annotations: {render.gitops.dev/restart: "false"}`, "data: {a: VALUE}"), "", envFrom, false},
		"a SealedSecret":        {manifest("bitnami.com/v1alpha1", "SealedSecret", "c", "spec: {encryptedData: {a: VALUE}}"), "", secretFrom, true},
		"a SOPS Secret":         {manifest("v1", "Secret", "c", "data: {a: 'ENC[VALUE]'}", "sops: {mac: m}"), "", secretFrom, true},
		"only a SOPS timestamp": {manifest("v1", "Secret", "c", "data: {a: 'ENC[a]'}", "sops: {mac: VALUE}"), "", secretFrom, false},
		"two sources that swap": {configMap("data: {a: VALUE}") + manifest("v1", "ConfigMap", "d", "data: {a: OTHER}"), "", "envFrom: [{configMapRef: {name: c}}, {configMapRef: {name: d}}]", true},
	} {
		t.Run(name, func(t *testing.T) {
			hash := func(value, other string) string {
				return render(t, strings.NewReplacer("VALUE", value, "OTHER", other).Replace(c.source)+deployment("d", c.pod, c.container)).at("Deployment/d", configHash)
			}
			if before, after := hash("AAAA", "BBBB"), hash("BBBB", "AAAA"); (before != after) != c.restarts {
				t.Errorf("config-hash %q, then %q", before, after)
			}
		})
	}
}

func TestConfigAltersOnlyItsOwnPodTemplateAndReplicasNone(t *testing.T) {
	fleet := func(level, replicas string) rendered {
		return render(t, workload("a", "config: {LEVEL: "+level+"}", "replicas: "+replicas)+workload("b", "config: {LEVEL: info}")+workload("c"))
	}
	before, configured, scaled := fleet("info", "1"), fleet("debug", "1"), fleet("info", "5")
	for _, name := range []string{"Deployment/a", "Deployment/b", "Deployment/c"} {
		template := before.at(name, "spec.template")
		if changed := configured.at(name, "spec.template") != template; changed != (name == "Deployment/a") {
			t.Errorf("%s: changed is %t", name, changed)
		}
		scaled.has(name, "spec.template", template)
	}
	before.has("Deployment/c", configHash, "")
}

func TestAWorkloadCanOptOutOfRestarts(t *testing.T) {
	r := render(t, strings.Replace(workload("a", "config: {A: a}"), "shop}", `shop, annotations: {render.gitops.dev/restart: "false"}}`, 1)+
		workload("b", "envFrom: [{configMapRef: {name: a}}]"))
	if r.has("Deployment/a", configHash, ""); r.at("Deployment/b", configHash) == "" {
		t.Error("the opt-out spread to another reader of the ConfigMap")
	}
}
