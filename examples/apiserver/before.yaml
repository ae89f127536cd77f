apiVersion: v1
kind: Namespace
metadata:
  name: openshift-apiserver
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: apiserver
  namespace: openshift-apiserver
spec:
  type: DaemonSet
  runLevel: 30
  image: example.com/openshift/apiserver:4.20
  placement: controlPlane
  logLevel: Normal
  ports:
    https: {port: 8443, servicePort: 443}
  probes:
    readiness: {httpGet: {path: /readyz, port: https, scheme: HTTPS}}
