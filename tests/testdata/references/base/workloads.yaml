apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: web}
spec:
  image: example.com/web:1
  ports: {http: 8080}
  ingress: {host: a.example.com, annotations: {nginx.ingress.kubernetes.io/auth-secret: token}}
  env:
    A: {configMapKeyRef: {name: settings, key: A}}
    B: yes
  files:
    /tabbed: "\tfirst \nsecond\n"
    /block: "first \n\tsecond\n\n"
  sidecars:
    proxy: {image: example.com/proxy:1}
    shipper: {image: example.com/shipper:1, args: [--verbose]}
  volumes:
    token: {mountPath: /token, secret: {secretName: token}}
    uploads: {mountPath: /uploads, persistentVolumeClaim: {claimName: uploads}}
  rbac:
    rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}]
  operator: {clusterOperator: web}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: db}
spec:
  type: StatefulSet
  image: example.com/db:1
  storage:
    data: {mountPath: /data, size: 10Gi, storageClassName: fast}
