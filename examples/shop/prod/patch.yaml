apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: web}
spec:
  ingress: {host: shop.example.com, tlsSecret: shop-tls}
  autoscaling: {minReplicas: 3, maxReplicas: 20}
  config: {LOG_LEVEL: info}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: db}
spec:
  storage:
    data: {size: 100Gi, storageClassName: fast}
