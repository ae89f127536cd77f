namespace: prod
namePrefix: eu-
nameSuffix: -v2
resources: [../base]
images:
  - {name: example.com/web, newTag: "2"}
  - {name: example.com/proxy, newName: mirror.example.com/proxy}
replicas:
  - {name: web, count: 4}
patches:
  - patch: |
      {apiVersion: render.gitops.dev/v1alpha1, kind: Workload, metadata: {name: web}, spec: {sidecars: {shipper: {image: "example.com/shipper:9"}}}}
  - patch: |
      {apiVersion: render.gitops.dev/v1alpha1, kind: Workload, metadata: {name: db}, spec: {storage: {data: {size: 20Gi}}}}
transformers: [../function]
