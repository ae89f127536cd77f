apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-dev
namePrefix: dev-
resources:
  - ../../base
images:
  - name: example.com/shop/web
    newTag: main
configMapGenerator:
  - name: features
    behavior: merge
    literals:
      - CHECKOUT=one-page
patches:
  - path: web.yaml
transformers:
  - render.yaml
