apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: image-service
  namespace: assisted-installer
spec:
  type: StatefulSet
  podManagementPolicy: Parallel
  storageChange: discard # it downloads its images again
  handoverFrom: Deployment
  image: example.com/assisted/image-service:2.40
  env: {DATA_DIR: /data}
  ports: {http: 8080}
  probes:
    readiness: {httpGet: {path: /health, port: http}}
  storage:
    data: {mountPath: /data}
