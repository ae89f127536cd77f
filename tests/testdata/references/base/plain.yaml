apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front}
spec:
  rules:
    - http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: viewer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: web}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: example.com/fast
---
apiVersion: example.com/v1
kind: Probe
metadata: {name: uptime}
spec: {target: web, since: 2020-01-01, enabled: yes, ratio: 1.10}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: legacy}
spec:
  serviceName: web
  selector: {matchLabels: {app: legacy}}
  template:
    metadata: {labels: {app: legacy}}
    spec:
      containers: [{name: a, image: a, envFrom: [{configMapRef: {name: settings}}]}]
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: legacy}
spec: {}
