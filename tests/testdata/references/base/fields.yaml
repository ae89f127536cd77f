replicas:
  - {kind: Workload, path: spec/replicas, create: true}
nameReference:
  - kind: Service
    fieldSpecs:
      - {kind: Probe, path: spec/target}
