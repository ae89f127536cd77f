# It runs again when its image or config changes, and before the level that needs its result.
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: migrate
  namespace: shop
spec:
  type: Job
  runLevel: 45
  image: example.com/api:3.0
  args: [migrate]
  config: {TARGET: 42}
  job: {backoffLimit: 2}
---
# One pod on a claim of its own, so its strategy is Recreate.
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: indexer
  namespace: shop
spec:
  image: example.com/indexer:1.0
  storage:
    index: {mountPath: /index, size: 2Gi}
