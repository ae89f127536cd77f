# Teaches an overlay's images: and replicas: where a Workload keeps those fields.
images:
  - group: render.gitops.dev
    kind: Workload
    path: spec/image
replicas:
  - group: render.gitops.dev
    kind: Workload
    path: spec/replicas
    create: true
