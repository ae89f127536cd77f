// Package fleet writes the same components as Workloads, as a Helm chart and as plain kustomize,
// for benchmarks and tests.
// Each is a Deployment (every fifth a StatefulSet with a claim), a Service, an account, a ConfigMap and a budget.
package fleet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Files maps paths to content.
type Files map[string]string

// Write puts the files below dir.
func (files Files) Write(dir string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func name(i int) string { return fmt.Sprintf("c%04d", i) }

func kind(i int) string {
	if i%5 == 0 {
		return "StatefulSet"
	}
	return "Deployment"
}

func each(n int, text func(i int) string) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		all.WriteString(text(i))
	}
	return all.String()
}

func workload(i int) string {
	text := fmt.Sprintf(`---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: %[1]s
  namespace: fleet
spec:
  type: %[2]s
  replicas: 2
  image: example.com/%[1]s:1.0.0
  ports: {http: 8080}
  probes:
    readiness: {httpGet: {path: /ready, port: http}}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  config:
    COMPONENT: %[1]s
    LOG_LEVEL: info
    WORKERS: "4"
`, name(i), kind(i))
	if kind(i) == "StatefulSet" {
		text += "  storage:\n    data: {mountPath: /data, size: 1Gi}\n"
	}
	return text
}

// Workloads returns n Workloads as one stream.
func Workloads(n int) string { return each(n, workload) }

// ResourceList returns n Workloads as a KRM host would send them.
func ResourceList(n int) string {
	return "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n" + each(n, func(i int) string {
		return "- " + strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(workload(i), "---")), "\n", "\n  ") + "\n"
	})
}

// WorkloadBase returns a kustomization of n Workloads, one a file.
func WorkloadBase(n int) Files { return base(n, workload, "") }

// PlainBase returns a kustomization of the same objects, written out, with a generator for each ConfigMap.
func PlainBase(n int) Files {
	generators := each(n, func(i int) string {
		return fmt.Sprintf("  - {name: %[1]s, namespace: fleet, literals: [COMPONENT=%[1]s, LOG_LEVEL=info, WORKERS=4]}\n",
			name(i))
	})
	return base(n, func(i int) string {
		stateful := ""
		if kind(i) == "StatefulSet" {
			stateful = statefulPart
		}
		return strings.NewReplacer("NAME", name(i), "KIND", kind(i), "CHECKSUM", "").Replace(objects + stateful)
	}, "configMapGenerator:\n"+generators)
}

func base(n int, component func(i int) string, rest string) Files {
	files := Files{"kustomization.yaml": "resources:\n" + each(n, func(i int) string {
		return "  - " + name(i) + ".yaml\n"
	}) + rest}
	for i := 1; i <= n; i++ {
		files[name(i)+".yaml"] = component(i)
	}
	return files
}

// Overlays returns n overlays of base, each with a namespace, a label, a new image and a patch of its own.
// kind is that of the first component in base.
func Overlays(base Files, kind string, n int) Files {
	apiVersion := map[string]string{"Workload": "render.gitops.dev/v1alpha1", "Deployment": "apps/v1"}[kind]
	files := Files{}
	for path, text := range base {
		files["base/"+path] = text
	}
	for i := range n {
		files[fmt.Sprintf("overlays/env%03d/kustomization.yaml", i)] = fmt.Sprintf(`namespace: env%03[1]d
resources: [../../base]
labels:
  - pairs: {environment: env%03[1]d}
images:
  - {name: example.com/c0002, newTag: 1.0.%[1]d}
patches:
  - patch: |
      apiVersion: %[2]s
      kind: %[3]s
      metadata: {name: c0001, namespace: fleet}
      spec: {replicas: 3}
`, i, apiVersion, kind)
	}
	return files
}

// Chart returns a minimal Helm chart of n components.
func Chart(n int) Files {
	body := strings.NewReplacer("NAME", "{{ .name }}", "KIND", "{{ .kind }}",
		"CHECKSUM", "\n      annotations:\n        checksum/config: {{ toJson .config | sha256sum | quote }}",
	).Replace(configMap + objects + "{{- if eq .kind \"StatefulSet\" }}\n" + statefulPart + "{{- end }}\n")
	return Files{
		"Chart.yaml":         "apiVersion: v2\nname: fleet\nversion: 0.1.0\n",
		"templates/all.yaml": "{{- range .Values.components }}\n" + body + "{{- end }}\n",
		"values.yaml": "components:\n" + each(n, func(i int) string {
			return fmt.Sprintf("  - name: %[1]s\n    kind: %[2]s\n"+
				"    config: {COMPONENT: %[1]s, LOG_LEVEL: info, WORKERS: \"4\"}\n", name(i), kind(i))
		}),
	}
}
