apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: web
spec:
  image: example.com/shop/web:1.4.0
  ports: {http: 8080}
  config:
    LOG_LEVEL: info
  env:
    # The template follows an overlay's namePrefix to the database's Service.
    DB_HOST: {template: '{{ trimSuffix "web" .Name }}db'}
    DB_PASSWORD: {secretKeyRef: {name: db-auth, key: password}}
  envFrom:
    - configMapRef: {name: features}
  probes:
    readiness: {httpGet: {path: /ready, port: http}}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
