# One Application for each cluster, from the overlay of the same name: each needs a lock of its own.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - clusters:
        selector:
          matchLabels: {shop: enabled}
  syncPolicy:
    preserveResourcesOnDeletion: true # a cluster that loses its label keeps its data
  template:
    metadata:
      name: "shop-{{ .nameNormalized }}"
    spec:
      project: default
      source:
        repoURL: https://example.com/shop.git
        targetRevision: main
        path: "overlays/{{ .nameNormalized }}"
        plugin:
          name: render
      destination:
        server: "{{ .server }}"
      syncPolicy:
        automated: {prune: true}
        retry: {limit: 5, refresh: true} # a retry takes the newest commit, so a fix need not wait
