apiVersion: v1
kind: Namespace
metadata:
  name: openshift-machine-api
  annotations:
    render.gitops.dev/component: cluster-baremetal-operator # so that its file sorts first
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: cluster-baremetal-operator
  namespace: openshift-machine-api
spec:
  runLevel: 31
  image: example.com/openshift/cluster-baremetal-operator:latest
  command: [/usr/bin/cluster-baremetal-operator]
  args: [--enable-leader-election]
  placement: controlPlane
  priorityClassName: system-node-critical
  ports: {metrics: 8443}
  resources:
    requests: {cpu: 10m, memory: 50Mi}
  operator:
    clusterOperator: baremetal
    leaderElection: true
    relatedObjects:
      - {group: metal3.io, resource: provisionings, name: ""}
  release:
    capabilities: [baremetal]
  rbac:
    clusterRules:
      - apiGroups: [metal3.io]
        resources: [provisionings, provisionings/status]
        verbs: [get, list, watch, update, patch]
