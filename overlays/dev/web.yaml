apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: web
spec:
  config:
    LOG_LEVEL: debug
