package fleet

const metadata = `metadata:
  name: NAME
  namespace: fleet
  labels: {app: NAME}
`

const configMap = `---
apiVersion: v1
kind: ConfigMap
` + metadata + `data:
  {{- toYaml .config | nindent 2 }}
`

const objects = `---
apiVersion: v1
kind: ServiceAccount
` + metadata + `---
apiVersion: v1
kind: Service
` + metadata + `spec:
  selector: {app: NAME}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
` + metadata + `spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: NAME}
---
apiVersion: apps/v1
kind: KIND
` + metadata + `spec:
  replicas: 2
  selector:
    matchLabels: {app: NAME}
  template:
    metadata:
      labels: {app: NAME}CHECKSUM
    spec:
      serviceAccountName: NAME
      containers:
        - name: app
          image: example.com/NAME:1.0.0
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - configMapRef: {name: NAME}
          readinessProbe:
            httpGet: {path: /ready, port: http}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
`

const statefulPart = `          volumeMounts:
            - {name: data, mountPath: /data}
  serviceName: NAME
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
`
