package meaning

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"render.gitops.dev/render/internal/tree"
)

// defaults are what the server fills in, by struct and field. Writing one out changes nothing.
var defaults = map[[2]string]string{
	{"PodSpec", "restartPolicy"}:                           "Always",
	{"PodSpec", "dnsPolicy"}:                               "ClusterFirst",
	{"PodSpec", "schedulerName"}:                           "default-scheduler",
	{"PodSpec", "terminationGracePeriodSeconds"}:           "30",
	{"PodSpec", "securityContext"}:                         "",
	{"Container", "terminationMessagePath"}:                "/dev/termination-log",
	{"Container", "terminationMessagePolicy"}:              "File",
	{"ContainerPort", "protocol"}:                          "TCP",
	{"Probe", "timeoutSeconds"}:                            "1",
	{"Probe", "periodSeconds"}:                             "10",
	{"Probe", "successThreshold"}:                          "1",
	{"Probe", "failureThreshold"}:                          "3",
	{"HTTPGetAction", "path"}:                              "/",
	{"HTTPGetAction", "scheme"}:                            "HTTP",
	{"GRPCAction", "service"}:                              "",
	{"ObjectFieldSelector", "apiVersion"}:                  "v1",
	{"ResourceFieldSelector", "divisor"}:                   "0",
	{"ConfigMapVolumeSource", "defaultMode"}:               "420",
	{"SecretVolumeSource", "defaultMode"}:                  "420",
	{"DownwardAPIVolumeSource", "defaultMode"}:             "420",
	{"ProjectedVolumeSource", "defaultMode"}:               "420",
	{"HostPathVolumeSource", "type"}:                       "",
	{"ServiceAccountTokenProjection", "expirationSeconds"}: "3600",
	{"PersistentVolumeClaimSpec", "volumeMode"}:            "Filesystem",
	{"StatefulSetSpec", "podManagementPolicy"}:             "OrderedReady",
	{"DeploymentStrategy", "type"}:                         "RollingUpdate",
	{"DeploymentStrategy", "rollingUpdate"}:                "",
	{"RollingUpdateDeployment", "maxSurge"}:                "25%",
	{"RollingUpdateDeployment", "maxUnavailable"}:          "25%",
	{"StatefulSetUpdateStrategy", "type"}:                  "RollingUpdate",
	{"StatefulSetUpdateStrategy", "rollingUpdate"}:         "",
	{"RollingUpdateStatefulSetStrategy", "partition"}:      "0",
	{"DaemonSetUpdateStrategy", "type"}:                    "RollingUpdate",
	{"DaemonSetUpdateStrategy", "rollingUpdate"}:           "",
	{"RollingUpdateDaemonSet", "maxSurge"}:                 "0",
	{"RollingUpdateDaemonSet", "maxUnavailable"}:           "1",
	{"DeploymentSpec", "replicas"}:                         "1",
	{"DeploymentSpec", "revisionHistoryLimit"}:             "10",
	{"DeploymentSpec", "progressDeadlineSeconds"}:          "600",
	{"StatefulSetSpec", "replicas"}:                        "1",
	{"StatefulSetSpec", "revisionHistoryLimit"}:            "10",
	{"DaemonSetSpec", "revisionHistoryLimit"}:              "10",
	{"CSIDriverSpec", "attachRequired"}:                    "true",
	{"JobSpec", "completionMode"}:                          "NonIndexed",
	{"ServiceSpec", "type"}:                                "ClusterIP",
	{"ServiceSpec", "sessionAffinity"}:                     "None",
	{"ServicePort", "protocol"}:                            "TCP",
	{"Secret", "type"}:                                     "Opaque",
	{"RoleRef", "apiGroup"}:                                "rbac.authorization.k8s.io",
	{"StorageClass", "reclaimPolicy"}:                      "Delete",
	{"StorageClass", "volumeBindingMode"}:                  "Immediate",
}

// dependentDefaults are the defaults and aliases that depend on other fields.
var dependentDefaults = map[string]func(*tree.Node){
	"Container": func(n *tree.Node) {
		if n.Str("imagePullPolicy") == defaultPullPolicy(n.Str("image")) {
			n.Delete("imagePullPolicy")
		}
	},
	"PodSpec": func(n *tree.Node) {
		if alias := n.Str("serviceAccount"); alias != "" && n.Get("serviceAccountName") == nil {
			n.Set("serviceAccountName", tree.NewString(alias))
		}
		n.Delete("serviceAccount")
	},
	"Volume": func(n *tree.Node) {
		if len(n.Kids) == 1 {
			n.Ensure("emptyDir")
		}
	},
	"ServicePort": func(n *tree.Node) {
		if tree.Equal(n.Get("targetPort"), n.Get("port")) {
			n.Delete("targetPort")
		}
	},
	"PersistentVolumeClaim": func(n *tree.Node) {
		for _, key := range []string{"apiVersion", "kind", "status"} {
			n.Delete(key)
		}
	},
}

func defaultPullPolicy(image string) string {
	name, _, pinned := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], "@")
	if _, tag, tagged := strings.Cut(name, ":"); tag == "latest" || (!tagged && !pinned) {
		return string(corev1.PullAlways)
	}
	return string(corev1.PullIfNotPresent)
}
