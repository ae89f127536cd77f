package kinds

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"render.gitops.dev/render/internal/yamltree"
)

// Pod is also the source of PodReferences and podDefaults, which hold for every kind with a PodPath.
var Pod = define("", "Pod", Facts{
	Rank:      RankWorkload,
	Types:     servedAs[corev1.Pod]("v1"),
	PodPath:   []string{},
	Immutable: []ImmutableField{{"spec", isFixedInARunningPod}},
})

var podTemplate = []string{"spec", "template"}

func isFixedInARunningPod(u Update) bool {
	isImage := strings.HasSuffix(u.Path, "].image")
	return !isImage && !u.Under("spec.tolerations") && !u.Under("spec.activeDeadlineSeconds")
}

// PodReferences start at a pod's spec. The order of those that read is part of the definition of config-hash.
var PodReferences = []Reference{
	reference("initContainers/envFrom/configMapRef/name", ConfigMap, Reads),
	reference("initContainers/envFrom/secretRef/name", Secret, Reads),
	reference("initContainers/env/valueFrom/configMapKeyRef/name", ConfigMap, Reads),
	reference("initContainers/env/valueFrom/secretKeyRef/name", Secret, Reads),
	reference("containers/envFrom/configMapRef/name", ConfigMap, Reads),
	reference("containers/envFrom/secretRef/name", Secret, Reads),
	reference("containers/env/valueFrom/configMapKeyRef/name", ConfigMap, Reads),
	reference("containers/env/valueFrom/secretKeyRef/name", Secret, Reads),
	reference("volumes/configMap/name", ConfigMap, Reads),
	reference("volumes/secret/secretName", Secret, Reads),
	reference("volumes/projected/sources/configMap/name", ConfigMap, Reads),
	reference("volumes/projected/sources/secret/name", Secret, Reads),

	reference("volumes/persistentVolumeClaim/claimName", Claim, Needs),
	reference("volumes/csi/nodePublishSecretRef/name", Secret, Needs),
	reference("imagePullSecrets/name", Secret, Needs),
	reference("serviceAccountName", ServiceAccount, Needs),
	reference("serviceAccount", ServiceAccount, Needs),
	reference("priorityClassName", PriorityClass, Needs),
	prerequisite("volumes/csi/volumeAttributes/secretProviderClass", secretProviderClass),
}

var podDefaults = map[string]Defaults{
	"PodSpec": {
		Values: values{
			"restartPolicy":                 "Always",
			"dnsPolicy":                     "ClusterFirst",
			"schedulerName":                 "default-scheduler",
			"terminationGracePeriodSeconds": "30",
			"securityContext":               "",
		},
		Tidy: mergeAccountAlias,
	},
	"Container": {
		Values: values{"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"},
		Tidy:   dropDefaultPullPolicy,
	},
	"Probe": {Values: values{
		"timeoutSeconds": "1", "periodSeconds": "10", "successThreshold": "1", "failureThreshold": "3",
	}},
	"Volume":                        {Tidy: spellOutEmptyDir},
	"ContainerPort":                 {Values: values{"protocol": "TCP"}},
	"HTTPGetAction":                 {Values: values{"path": "/", "scheme": "HTTP"}},
	"GRPCAction":                    {Values: values{"service": ""}},
	"ObjectFieldSelector":           {Values: values{"apiVersion": "v1"}},
	"ResourceFieldSelector":         {Values: values{"divisor": "0"}},
	"ConfigMapVolumeSource":         {Values: values{"defaultMode": "420"}},
	"SecretVolumeSource":            {Values: values{"defaultMode": "420"}},
	"DownwardAPIVolumeSource":       {Values: values{"defaultMode": "420"}},
	"ProjectedVolumeSource":         {Values: values{"defaultMode": "420"}},
	"HostPathVolumeSource":          {Values: values{"type": ""}},
	"ServiceAccountTokenProjection": {Values: values{"expirationSeconds": "3600"}},
}

func mergeAccountAlias(pod *yamltree.Node) {
	if alias := pod.Str("serviceAccount"); alias != "" && pod.Get("serviceAccountName") == nil {
		pod.Set("serviceAccountName", yamltree.NewString(alias))
	}
	pod.Delete("serviceAccount")
}

// spellOutEmptyDir knows that a volume with only a name is an emptyDir.
func spellOutEmptyDir(volume *yamltree.Node) {
	if len(volume.Kids) == 1 {
		volume.Ensure("emptyDir")
	}
}

func dropDefaultPullPolicy(container *yamltree.Node) {
	image := container.Str("image")
	name, _, pinned := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], "@")
	_, tag, tagged := strings.Cut(name, ":")
	policy := corev1.PullIfNotPresent
	if tag == "latest" || (!tagged && !pinned) {
		policy = corev1.PullAlways
	}
	if container.Str("imagePullPolicy") == string(policy) {
		container.Delete("imagePullPolicy")
	}
}
