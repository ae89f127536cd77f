apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
resources:
  - ../../base
labels:
  - pairs: {environment: prod}
replicas:
  - name: web
    count: 3
patches:
  - path: db.yaml
transformers:
  - render.yaml
