apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: cache
  namespace: shop
  labels: {team: web}
spec:
  type: StatefulSet
  runLevel: 40
  component: shop
  image: example.com/cache:1.4
  args: [--verbose]
  env:
    MODE: fast
    PASSWORD: {secretKeyRef: {name: cache-auth, key: password}}
    PEER: {template: "{{ .Name }}-0.{{ .Name }}-headless.{{ .Namespace }}"}
  config: {WORKERS: "4"}
  files:
    /etc/cache/cache.conf: |
      maxmemory 1gb
    /etc/cache/limits.conf:
      template: |
        {{- range $name, $limit := .Values.limits -}}
        {{ $name }} {{ $limit }}
        {{ end -}}
  values:
    limits: {clients: 500, keys: 1000000}
  ports: {http: 8080}
  probes:
    readiness: {httpGet: {path: /ready, port: http}}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  storage:
    data: {mountPath: /data, size: 10Gi, storageClassName: fast}
    scratch: {mountPath: /tmp}
  autoscaling: {minReplicas: 3, maxReplicas: 9}
  patches:
    StatefulSet: {spec: {minReadySeconds: 5}}
