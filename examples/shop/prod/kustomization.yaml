namespace: shop
resources:
  - ../base
patches:
  - path: patch.yaml
