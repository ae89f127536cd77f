---
# Source: queue/templates/queue.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: queue
  namespace: queue
data:
  MAX_MESSAGES: "10000"
---
# Source: queue/templates/queue.yaml
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: queue
  namespace: queue
spec:
  selector:
    matchLabels: {app: queue}
  template:
    metadata:
      labels: {app: queue}
    spec:
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: queue
          image: example.com/queue:5.2
          envFrom:
            - configMapRef: {name: queue}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 8Gi}
