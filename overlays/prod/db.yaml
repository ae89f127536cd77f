apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: db
spec:
  storage:
    data: {size: 50Gi, storageClassName: fast}
