apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: install
  namespace: cluster-a
spec:
  type: Job
  imageSet: ocp-4-20
  imageFrom: installer
  command: [openshift-install, create, cluster, --dir=/output]
  env:
    OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE: {imageFrom: release}
  job: {backoffLimit: 0}
  storage:
    output: {mountPath: /output, size: 1Gi}
