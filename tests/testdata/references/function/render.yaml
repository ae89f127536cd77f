apiVersion: render.gitops.dev/v1alpha1
kind: Render
metadata:
  name: render
  annotations:
    config.kubernetes.io/function: "exec: {path: render}"
spec:
  specHash: true
