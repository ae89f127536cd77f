package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
)

const (
	fluxGroup  = "kustomize.toolkit.fluxcd.io"
	fluxSystem = "flux-system"
)

// artifacts serves the tarballs of the repositories, in place of Flux's source-controller.
var artifacts struct{ dir, url string }

// openCRD returns a CRD that takes any content.
func openCRD(kind, plural, group string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.%[3]s}
spec:
  group: %[3]s
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]s}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, kind, plural, group)
}

// startFlux runs the real kustomize-controller, which the module in flux/ has as a tool.
func startFlux() (stop func(), err error) {
	binary, binaryErr := command("flux", "go", "tool", "-n", "kustomize-controller")
	module, moduleErr := command("flux", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/fluxcd/kustomize-controller")
	if err := errors.Join(binaryErr, moduleErr); err != nil {
		return nil, err
	}
	manifests := "{apiVersion: v1, kind: Namespace, metadata: {name: " + fluxSystem + "}}\n"
	for kind, plural := range map[string]string{
		"GitRepository": "gitrepositories", "OCIRepository": "ocirepositories", "Bucket": "buckets",
	} {
		manifests += openCRD(kind, plural, "source.toolkit.fluxcd.io")
	}
	crds := filepath.Join(strings.TrimSpace(module), "config/crd/bases")
	if _, err := piped("", "---\n"+manifests, "kubectl", "apply", "-f", "-", "-f", crds); err != nil {
		return nil, err
	}
	served := poll(func() bool {
		_, err := command("", "kubectl", "get", "kustomizations,gitrepositories,ocirepositories,buckets")
		return err == nil
	})
	if !served {
		return nil, errors.New("the CRDs of Flux are not served")
	}
	artifacts.dir = filepath.Join(cluster.dir, "artifacts")
	server := httptest.NewServer(http.FileServer(http.Dir(artifacts.dir)))
	artifacts.url = server.URL
	return server.Close, errors.Join(
		os.Mkdir(artifacts.dir, 0o700),
		cluster.launch(binary+` --metrics-addr 0 --health-addr 127.0.0.1:0 --concurrent 32 --requeue-dependency 250ms
			--kube-api-qps 1000 --kube-api-burst 1000`),
	)
}
