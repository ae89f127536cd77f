# Valid objects with fields that the corpus and the examples lack, for slips to land on.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: rare, labels: {a: b}, annotations: {example.com/note: text}, finalizers: [example.com/keep]}
spec:
  replicas: 2
  serviceName: rare
  podManagementPolicy: Parallel
  revisionHistoryLimit: 3
  minReadySeconds: 1
  ordinals: {start: 1}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector:
    matchExpressions: [{key: app, operator: In, values: [rare]}]
  template:
    metadata: {labels: {app: rare}}
    spec:
      dnsPolicy: None
      dnsConfig: {nameservers: [192.0.2.1], searches: [example.com], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 192.0.2.2, hostnames: [peer.example.com]}]
      readinessGates: [{conditionType: example.com/ready}]
      subdomain: rare
      containers:
        - name: main
          image: example.com/a:1
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data, subPath: db}, {name: all, mountPath: /all, readOnly: true}]
      volumes:
        - name: all
          projected:
            defaultMode: 0440
            sources:
              - configMap: {name: a, items: [{key: a, path: a, mode: 0400}]}
              - secret: {name: b, items: [{key: b, path: b}]}
              - serviceAccountToken: {path: token, expirationSeconds: 3600}
              - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
  volumeClaimTemplates:
    - metadata: {name: data, labels: {a: b}}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: rare}
spec:
  selector: {matchLabels: {app: rare}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
  template:
    metadata: {labels: {app: rare}}
    spec:
      hostNetwork: true
      terminationGracePeriodSeconds: 20
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [5]
        sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
        seccompProfile: {type: Localhost, localhostProfile: profiles/a.json}
      tolerations: [{key: a, value: b, effect: NoExecute, tolerationSeconds: 5}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}]}}]
      initContainers:
        - {name: first, image: example.com/a:1, restartPolicy: Always, startupProbe: {tcpSocket: {port: 81}}}
      containers:
        - name: main
          image: example.com/a:1
          ports: [{name: dns, containerPort: 53, hostPort: 53, protocol: UDP}]
          env:
            - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
            - {name: TEAM, valueFrom: {fieldRef: {fieldPath: "metadata.labels['team']"}}}
          envFrom: [{prefix: A_, secretRef: {name: a}}]
          resources: {requests: {memory: 64Mi, example.com/gpu: 1}, limits: {memory: 128Mi, example.com/gpu: 1}}
          lifecycle: {preStop: {sleep: {seconds: 5}}, postStart: {exec: {command: [warm]}}}
          livenessProbe: {httpGet: {port: 80, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: a}]}, successThreshold: 1}
      volumes:
        - {name: nfs, nfs: {server: nfs.example.com, path: /export}}
        - {name: csi, csi: {driver: example.com}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
        - {name: own, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: rare}
spec:
  schedule: "*/5 1-3 * * MON"
  timeZone: Europe/Paris
  concurrencyPolicy: Replace
  startingDeadlineSeconds: 60
  failedJobsHistoryLimit: 2
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 2
      activeDeadlineSeconds: 100
      ttlSecondsAfterFinished: 10
      podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1, 42]}}]}
      template:
        spec: {restartPolicy: Never, containers: [{name: main, image: example.com/a:1}]}
---
apiVersion: v1
kind: Service
metadata: {name: rare}
spec:
  type: LoadBalancer
  selector: {app: rare}
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  loadBalancerSourceRanges: [192.0.2.0/24]
  ports: [{name: a, port: 80, nodePort: 30080, appProtocol: http}, {name: b, port: 53, protocol: UDP, targetPort: dns}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: rare}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: rare}
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: 1k}}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: "30"}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 600, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: rare}
spec: {minAvailable: 50%, selector: {matchLabels: {app: rare}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: rare}
immutable: true
data: {a.conf: text}
binaryData: {b.bin: AAEC}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rare}
spec:
  selector: {matchLabels: {app: rare}}
  template:
    metadata:
      labels: {app: rare}
      annotations: {container.apparmor.security.beta.kubernetes.io/main: runtime/default, controller.kubernetes.io/pod-deletion-cost: "5"}
    spec:
      schedulingGates: [{name: example.com/quota}]
      resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [version], labelSelector: {matchLabels: {app: rare}}}
      containers:
        - name: main
          image: example.com/a:1
          resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
          resources: {claims: [{name: gpu}], limits: {memory: 1Gi, hugepages-2Mi: 4Mi}}
      volumes:
        - {name: ebs, awsElasticBlockStore: {volumeID: vol-1}}
        - name: restored
          ephemeral:
            volumeClaimTemplate:
              spec:
                accessModes: [ReadWriteOnce]
                resources: {requests: {storage: 1Gi}}
                dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: older}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: rare}
  maxReplicas: 5
