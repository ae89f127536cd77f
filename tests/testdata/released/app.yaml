# The lock and the two directories beside this file are what the first release made of it. Never render them again.
apiVersion: v1
kind: Namespace
metadata: {name: released}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: db, namespace: released}
spec:
  type: StatefulSet
  runLevel: 40
  image: example.com/db:1
  envFrom: [{secretRef: {name: login, optional: true}}]
  config: {WORKERS: "4"}
  storage:
    data: {mountPath: /data, size: 1Gi}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: wiki, namespace: released}
spec:
  runLevel: 70
  image: example.com/wiki:1
  ports: {http: 8080}
  envFrom: [{configMapRef: {name: shared}}]
  storage:
    pages: {mountPath: /pages, size: 1Gi}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shared, namespace: released}
data: {THEME: dark}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: queue
  namespace: released
  annotations: {render.gitops.dev/run-level: "40"}
spec:
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      containers: [{name: queue, image: example.com/queue:1, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
