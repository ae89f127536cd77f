apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop-prod
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://example.com/shop.git
    targetRevision: main
    path: overlays/prod
    plugin:
      name: render
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  syncPolicy:
    automated: {prune: true}
    # With refresh, a retry takes the newest commit. Without it, a fix waits until the failed commit has used up its retries.
    retry: {limit: 5, refresh: true}
