apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-staging
resources:
  - ../../base
labels:
  - pairs: {environment: staging}
images:
  - name: example.com/shop/web
    newTag: 1.5.0-rc.1
replicas:
  - name: web
    count: 2
transformers:
  - render.yaml
