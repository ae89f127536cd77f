namePrefix: shop-
resources: [workloads.yaml, plain.yaml]
configurations: [fields.yaml]
configMapGenerator:
  - {name: settings, literals: [A=a]}
secretGenerator:
  - {name: token, literals: [token=example]}
