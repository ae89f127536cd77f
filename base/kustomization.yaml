apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - web.yaml
  - db.yaml
configurations:
  - workload-fields.yaml
configMapGenerator:
  - name: features
    literals:
      - CHECKOUT=classic
