apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: db
spec:
  type: StatefulSet
  runLevel: 40 # healthy before web, which has the default of 50
  image: postgres:17.2
  ports: {postgres: 5432}
  config:
    PGDATA: /var/lib/postgresql/data/pgdata
  env:
    # Create the Secret db-auth outside Git, or commit it encrypted.
    POSTGRES_PASSWORD: {secretKeyRef: {name: db-auth, key: password}}
  podSecurityContext: {runAsUser: 999, fsGroup: 999}
  probes:
    readiness: {exec: {command: [pg_isready]}}
  resources:
    requests: {cpu: 250m, memory: 512Mi}
  storage:
    data: {mountPath: /var/lib/postgresql/data, size: 10Gi}
