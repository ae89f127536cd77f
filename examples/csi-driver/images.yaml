apiVersion: render.gitops.dev/v1alpha1
kind: ImageSet
metadata:
  name: default
spec:
  images:
    driver: example.com/csi/ebs-driver:1.40
    provisioner: example.com/csi/provisioner:5.2
    attacher: example.com/csi/attacher:4.8
    resizer: example.com/csi/resizer:1.13
    snapshotter: example.com/csi/snapshotter:8.2
    node-driver-registrar: example.com/csi/node-driver-registrar:2.13
    liveness-probe: example.com/csi/liveness-probe:2.15
