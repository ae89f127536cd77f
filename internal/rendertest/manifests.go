package rendertest

import (
	"slices"
	"strings"
)

// Workload returns a Workload in the namespace shop. Its spec starts on line 6, one line for each of spec,
// then an image if it has none.
func Workload(name string, spec ...string) string {
	if !slices.ContainsFunc(spec, func(line string) bool {
		return strings.HasPrefix(line, "ima") || strings.HasPrefix(line, "img")
	}) {
		spec = append(spec, "image: example.com/a:1")
	}
	return "---\napiVersion: render.gitops.dev/v1alpha1\nkind: Workload\nmetadata: {name: " + name +
		", namespace: shop}\nspec:\n  " + strings.Join(spec, "\n  ") + "\n"
}

// Manifest returns an object in the namespace shop. name may go on with more metadata.
func Manifest(apiVersion, kind, name string, body ...string) string {
	return "---\napiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {namespace: shop, name: " + name + "}\n" +
		strings.Join(body, "\n") + "\n"
}

// Deployment returns a plain Deployment. pod and container are more fields of those, in flow style.
func Deployment(name, pod, container string) string {
	return Manifest("apps/v1", "Deployment", name,
		"spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {"+
			"containers: [{name: a, image: a, "+container+"}], "+pod+"}}}")
}

// Claim returns a PersistentVolumeClaim.
func Claim(name, size string) string {
	return Manifest("v1", "PersistentVolumeClaim", name,
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}")
}

// Lines of a Workload, and paths in a StatefulSet and a claim.
const (
	Expand        = "storageChange: expand"
	Discard       = "storageChange: discard"
	DeletesClaims = "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"
	FirstTemplate = "spec.volumeClaimTemplates[0]"
	SizeOf        = "spec.resources.requests.storage"
)

// Database returns a StatefulSet with one claim. size may go on with more of the claim's fields.
func Database(size string, more ...string) string {
	return Workload("db",
		append(more, "type: StatefulSet", "replicas: 2", "storage: {data: {mountPath: /data, size: "+size+"}}")...)
}

// Substituted marks the first object of config for Flux's variables.
func Substituted(config string) string {
	return strings.Replace(config, "shop}",
		"shop, labels: {env: '${ENV}'}, annotations: {kustomize.toolkit.fluxcd.io/substitute: enabled}}", 1)
}

// ChartStatefulSet returns a StatefulSet that render has not generated. more goes on with fields of its spec.
func ChartStatefulSet(size, more string) string {
	return Manifest("apps/v1", "StatefulSet", "db", "spec: {selector: {matchLabels: {a: b}}, "+
		"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: "+
		"[{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+
		"}}}}], "+more+"}")
}
