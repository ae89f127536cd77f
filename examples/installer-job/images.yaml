# render images fills in version and images from releaseImage.
apiVersion: render.gitops.dev/v1alpha1
kind: ImageSet
metadata:
  name: ocp-4-20
spec:
  immutable: true
  releaseImage: example.com/openshift/release@sha256:2020202020202020202020202020202020202020202020202020202020202020
  version: 4.20.0
  images:
    baremetal-installer: example.com/openshift/content@sha256:1111111111111111111111111111111111111111111111111111111111111111
