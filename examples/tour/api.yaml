apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: api
  namespace: shop
spec:
  replicas: 3
  image: example.com/api:3.0
  command: [/api]
  env:
    DB_URL: postgres://$(PROXY_HOST)/shop
    PROXY_HOST: localhost:5432
  ports:
    http: {port: 8080, servicePort: 80}
    metrics: 9090
  probes:
    startup: {httpGet: {path: /live, port: http}, failureThreshold: 30}
    liveness: {httpGet: {path: /live, port: http}}
    readiness: {httpGet: {path: /ready, port: http}}
  lifecycle:
    preStop: {sleep: {seconds: 5}}
  sidecars:
    db-proxy:
      native: true
      image: example.com/db-proxy:2.1
      mounts:
        /credentials: {name: credentials, readOnly: true}
    log-shipper:
      image: example.com/log-shipper:1.0
      config: {SINK: logs.example.com}
      mounts: {/logs: logs}
  init:
    wait-for-db: {order: 1, image: example.com/api:3.0, args: [wait]}
    check-schema: {order: 2, image: example.com/api:3.0, args: [check-schema]}
  storage:
    logs: {mountPath: /var/log/api}
  volumes:
    credentials: {secret: {secretName: db-proxy}}
  imagePullSecrets: [{name: registry}]
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
  services:
    public: {type: LoadBalancer, ports: [http]}
  httpRoute: {gateway: gateways/public, hostnames: [api.example.com]}
  route: api.apps.example.com
  networkPolicy: true
  serviceMonitor: {interval: 30s}
  budget: {minAvailable: 2}
  rbac:
    rules:
      - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
