# Two operators with one image, which image-references may list only once.
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: twin-a, namespace: twins}
spec: {image: "example.com/twin:1", operator: {leaderElection: true}}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata: {name: twin-b, namespace: twins}
spec: {image: "example.com/twin:1", operator: {leaderElection: true}}
