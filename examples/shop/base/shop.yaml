apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: web}
spec:
  image: example.com/shop/web:2.1.0
  ports: {http: 8080}
  ingress: {host: shop.dev.example.com}
  autoscaling: {minReplicas: 1, maxReplicas: 3}
  config: {DB_HOST: db, LOG_LEVEL: debug}
  env:
    DB_PASSWORD: {secretKeyRef: {name: db-auth, key: password}}
  probes:
    readiness: {httpGet: {path: /ready, port: http}}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: db}
spec:
  type: StatefulSet
  runLevel: 40
  image: postgres:17.2
  ports: {postgres: 5432}
  env:
    PGDATA: /var/lib/postgresql/data/pgdata
    POSTGRES_PASSWORD: {secretKeyRef: {name: db-auth, key: password}}
  podSecurityContext: {runAsUser: 999, fsGroup: 999}
  storage:
    data: {mountPath: /var/lib/postgresql/data, size: 5Gi}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: report}
spec:
  type: CronJob
  schedule: 0 3 * * *
  image: example.com/shop/web:2.1.0
  args: [report, --yesterday]
  envFrom: [{configMapRef: {name: web}}]
  env:
    DB_PASSWORD: {secretKeyRef: {name: db-auth, key: password}}
