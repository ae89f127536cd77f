// Package meaning compares objects as the API server does, and knows which fields it will not let change.
package meaning

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"render.gitops.dev/render/internal/object"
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

// quantity flags the scalars of a normal form that compare by amount. No other node of one has a line.
const quantity = -1

// Of returns a copy of the object without nulls, empty values and defaults, and with quantities tidied.
func Of(o *object.Object) *tree.Node {
	n := Normalize(o.Node, o.GoType())
	if o.GroupKind == object.Secret {
		n.Delete("stringData")
		n.Delete("data")
		for key, value := range o.Data() {
			n.Ensure("data").Set(key, tree.NewString(string(value)))
		}
	}
	return n
}

// Normalize is Of for any node of type t. A nil t stands for a shape that render does not know.
func Normalize(n *tree.Node, t reflect.Type) *tree.Node {
	if n == nil {
		return nil
	}
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	out := &tree.Node{Kind: n.Kind, Key: n.Key, Text: n.Literal()}
	switch {
	case t == tree.QuantityType:
		if q, ok := n.Quantity(); ok {
			out.Kind, out.Text, out.Line = tree.String, q.String(), quantity
		}
	case t != nil && t.Kind() == reflect.Struct && n.Kind == tree.Map:
		normalizeStruct(out, n, t)
	default:
		var elem reflect.Type
		if t != nil && (t.Kind() == reflect.Map || t.Kind() == reflect.Slice) {
			elem = t.Elem()
		}
		for _, kid := range n.Kids {
			switch {
			case n.Kind == tree.List:
				out.Kids = append(out.Kids, Normalize(kid, elem))
			case kid.Kind != tree.Null:
				out.Set(kid.Key, Normalize(kid, elem))
			case elem != nil && elem.Kind() == reflect.String: // the server keeps the key, with empty text
				out.Set(kid.Key, tree.NewString(""))
			}
		}
	}
	return out
}

func normalizeStruct(out, n *tree.Node, t reflect.Type) {
	shape := tree.ShapeOf(t)
	for _, kid := range n.Kids {
		f := shape.Field(kid.Key)
		if kid.Kind == tree.Null {
			continue
		} else if f == nil {
			out.Set(kid.Key, Normalize(kid, nil))
			continue
		}
		value := Normalize(kid, f.Type)
		preset, hasDefault := defaults[[2]string{f.Owner.Name(), f.Name}]
		if len(value.Kids) == 0 && ((hasDefault && value.Text == preset) || (f.Type.Kind() != reflect.Pointer && isZero(value))) {
			continue
		}
		out.Set(kid.Key, value)
	}
	if apply := dependentDefaults[t.Name()]; apply != nil {
		apply(out)
	}
}

func isZero(n *tree.Node) bool {
	return n.Text == "" || (n.Kind == tree.Number && n.Text == "0") || (n.Kind == tree.Bool && n.Text == "false")
}
