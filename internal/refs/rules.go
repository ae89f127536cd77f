// Package refs follows the names by which objects refer to each other.
package refs

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"

	"render.gitops.dev/render/internal/object"
)

// Use is how much a referrer depends on its target.
type Use uint8

const (
	// Names only has to follow the target through a rename.
	Names Use = iota
	// Needs also requires that the target exists first.
	Needs
	// Reads also restarts the pod when the target's data changes.
	Reads
)

// Rule is a field that holds another object's name.
type Rule struct {
	// path leads to the map that has the field. A list on the way stands for each of its items.
	path  []string
	field string
	// to is the target's kind; where it is zero, the map's own `kind` says.
	to  object.GroupKind
	use Use
}

// NewRule returns a rule for a field given by a kustomize field spec's path.
func NewRule(path string, to object.GroupKind) Rule {
	return rule(strings.ReplaceAll(path, "[]", ""), to, Names)
}

func rule(path string, to object.GroupKind, use Use) Rule {
	keys := utils.PathSplitter(path, "/")
	return Rule{keys[:len(keys)-1], keys[len(keys)-1], to, use}
}

var ownKind object.GroupKind

// podRules start at a pod's spec. The order of those that read is part of config-hash's definition.
var podRules = []Rule{
	rule("initContainers/envFrom/configMapRef/name", object.ConfigMap, Reads),
	rule("initContainers/envFrom/secretRef/name", object.Secret, Reads),
	rule("initContainers/env/valueFrom/configMapKeyRef/name", object.ConfigMap, Reads),
	rule("initContainers/env/valueFrom/secretKeyRef/name", object.Secret, Reads),
	rule("containers/envFrom/configMapRef/name", object.ConfigMap, Reads),
	rule("containers/envFrom/secretRef/name", object.Secret, Reads),
	rule("containers/env/valueFrom/configMapKeyRef/name", object.ConfigMap, Reads),
	rule("containers/env/valueFrom/secretKeyRef/name", object.Secret, Reads),
	rule("volumes/configMap/name", object.ConfigMap, Reads),
	rule("volumes/secret/secretName", object.Secret, Reads),
	rule("volumes/projected/sources/configMap/name", object.ConfigMap, Reads),
	rule("volumes/projected/sources/secret/name", object.Secret, Reads),

	rule("volumes/persistentVolumeClaim/claimName", object.Claim, Needs),
	rule("volumes/csi/nodePublishSecretRef/name", object.Secret, Needs),
	rule("imagePullSecrets/name", object.Secret, Needs),
	rule("serviceAccountName", object.ServiceAccount, Needs),
	rule("serviceAccount", object.ServiceAccount, Needs),
	rule("priorityClassName", object.PriorityClass, Needs),
}

var (
	bindingRules = []Rule{rule("roleRef/name", ownKind, Needs), rule("subjects/name", ownKind, Names)}
	roleRules    = []Rule{rule("rules/resourceNames", object.ConfigMap, Names), rule("rules/resourceNames", object.Secret, Names)}
	webhookRules = []Rule{rule("webhooks/clientConfig/service/name", object.Service, Names)}
)

// objectRules start at the top of an object.
var objectRules = map[object.GroupKind][]Rule{
	object.StatefulSet: {
		rule("spec/serviceName", object.Service, Names),
		rule("spec/volumeClaimTemplates/spec/storageClassName", object.StorageClass, Needs),
	},
	object.Claim:          {rule("spec/storageClassName", object.StorageClass, Needs), rule("spec/volumeName", object.Volume, Names)},
	object.ServiceAccount: {rule("imagePullSecrets/name", object.Secret, Needs)},
	object.Autoscaler:     {rule("spec/scaleTargetRef/name", ownKind, Names)},
	object.Ingress: {
		rule("spec/rules/http/paths/backend/service/name", object.Service, Names),
		rule("spec/defaultBackend/service/name", object.Service, Names),
		rule("spec/tls/secretName", object.Secret, Names),
		rule(`metadata/annotations/ingress.kubernetes.io\/auth-secret`, object.Secret, Names),
		rule(`metadata/annotations/nginx.ingress.kubernetes.io\/auth-secret`, object.Secret, Names),
		rule(`metadata/annotations/nginx.ingress.kubernetes.io\/auth-tls-secret`, object.Secret, Names),
		rule(`metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap`, object.ConfigMap, Names),
	},
	object.Role:               roleRules,
	object.ClusterRole:        roleRules,
	object.RoleBinding:        bindingRules,
	object.ClusterRoleBinding: bindingRules,
	object.APIService:         {rule("spec/service/name", object.Service, Names)},
	object.ValidatingWebhooks: webhookRules,
	object.MutatingWebhooks:   webhookRules,
}
