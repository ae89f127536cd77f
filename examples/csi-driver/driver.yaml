apiVersion: v1
kind: Namespace
metadata:
  name: csi-drivers
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: ebs-controller
  namespace: csi-drivers
spec:
  replicas: 2
  onePerNode: true
  placement: controlPlane
  imageFrom: driver
  args: [controller, "--endpoint=unix:///csi/csi.sock"]
  logLevel: Debug
  envFrom: [{secretRef: {name: ebs-cloud-credentials}}]
  storage:
    socket: {mountPath: /csi}
  sidecars:
    provisioner: {imageFrom: provisioner, args: &sidecar [--csi-address=/csi/csi.sock, --leader-election], mounts: {/csi: socket}}
    attacher: {imageFrom: attacher, args: *sidecar, mounts: {/csi: socket}}
    resizer: {imageFrom: resizer, args: *sidecar, mounts: {/csi: socket}}
    snapshotter: {imageFrom: snapshotter, args: *sidecar, mounts: {/csi: socket}}
  rbac:
    rules:
      - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update]}
    clusterRules:
      - {apiGroups: [""], resources: [persistentvolumes, persistentvolumeclaims, persistentvolumeclaims/status, events], verbs: [get, list, watch, create, patch, delete]}
      - {apiGroups: [storage.k8s.io], resources: [storageclasses, csinodes, volumeattachments, volumeattachments/status], verbs: [get, list, watch, patch]}
---
apiVersion: render.gitops.dev/v1alpha1
kind: Workload
metadata:
  name: ebs-node
  namespace: csi-drivers
spec:
  type: DaemonSet
  security: privileged # it mounts volumes on the host
  placement: anyNode
  imageFrom: driver
  args: [node, "--endpoint=unix:///csi/csi.sock"]
  logLevel: Debug
  securityContext: {privileged: true}
  volumes:
    kubelet: {mountPath: /var/lib/kubelet, mountPropagation: Bidirectional, hostPath: {path: /var/lib/kubelet}}
    devices: {mountPath: /dev, hostPath: {path: /dev}}
    socket: {mountPath: /csi, hostPath: {path: /var/lib/kubelet/plugins/ebs.csi.aws.com, type: DirectoryOrCreate}}
    registration: {hostPath: {path: /var/lib/kubelet/plugins_registry}}
  sidecars:
    registrar:
      imageFrom: node-driver-registrar
      args: [--csi-address=/csi/csi.sock, --kubelet-registration-path=/var/lib/kubelet/plugins/ebs.csi.aws.com/csi.sock]
      mounts: {/csi: socket, /registration: registration}
    liveness-probe: {imageFrom: liveness-probe, args: [--csi-address=/csi/csi.sock], mounts: {/csi: socket}}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: ebs.csi.aws.com
spec:
  attachRequired: true
---
apiVersion: cloudcredential.openshift.io/v1
kind: CredentialsRequest
metadata:
  name: ebs
  namespace: openshift-cloud-credential-operator
spec:
  secretRef: {name: ebs-cloud-credentials, namespace: csi-drivers}
  serviceAccountNames: [ebs-controller]
  providerSpec:
    apiVersion: cloudcredential.openshift.io/v1
    kind: AWSProviderSpec
    statementEntries:
      - effect: Allow
        action: ["ec2:AttachVolume", "ec2:CreateVolume", "ec2:DeleteVolume", "ec2:DescribeVolumes", "ec2:DetachVolume"]
        resource: "*"
