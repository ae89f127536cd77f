package meaning

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// rule is a field that the API server will not let change. Without when, it never may.
type rule struct {
	path string
	when func(before, after *tree.Node, c Change) bool
}

// immutable is the one table of such fields, for the lock and for diff.
var immutable = map[object.GroupKind][]rule{
	object.StatefulSet: {{path: "spec.selector"}, {path: "spec.serviceName"}, {path: "spec.podManagementPolicy"}, {path: "spec.volumeClaimTemplates"}},
	object.Deployment:  {{path: "spec.selector"}},
	object.DaemonSet:   {{path: "spec.selector"}},
	object.ReplicaSet:  {{path: "spec.selector"}},
	object.Job: {
		{path: "spec.template"}, {path: "spec.selector"}, {path: "spec.completionMode"}, {path: "spec.podFailurePolicy"},
		{path: "spec.backoffLimitPerIndex"}, {path: "spec.successPolicy"}, {path: "spec.managedBy"}, {"spec.completions", changesCompletions},
	},
	object.Pod:     {{"spec", notImage}},
	object.Service: {{"spec.clusterIP", isSet}, {"spec.type", staysHeadless}, {"spec.loadBalancerClass", staysBalanced}},
	object.Claim: {
		{path: "spec.storageClassName"}, {path: "spec.accessModes"}, {path: "spec.volumeMode"}, {path: "spec.selector"},
		{"spec.volumeName", wasSet}, {path: "spec.dataSource"}, {path: "spec.dataSourceRef"}, {"spec.resources.requests.storage", shrinks},
	},
	object.ConfigMap:          {{"data", wasImmutable}, {"binaryData", wasImmutable}, {"immutable", wasImmutable}},
	object.Secret:             {{path: "type"}, {"data", wasImmutable}, {"immutable", wasImmutable}},
	object.RoleBinding:        {{path: "roleRef"}},
	object.ClusterRoleBinding: {{path: "roleRef"}},
	object.PriorityClass:      {{path: "value"}},
	object.CSIDriver:          {{path: "spec.attachRequired"}, {path: "spec.volumeLifecycleModes"}},
	object.StorageClass:       {{path: "provisioner"}, {path: "parameters"}, {path: "reclaimPolicy"}, {path: "volumeBindingMode"}},
}

func wasImmutable(before, _ *tree.Node, _ Change) bool { return before.Str("immutable") == "true" }

// isSet lets a clusterIP be dropped: the server accepts that, and keeps the old one.
func isSet(before, _ *tree.Node, c Change) bool {
	return c.New != nil && before.Str("spec", "type") != "ExternalName"
}

func notImage(_, _ *tree.Node, c Change) bool {
	return !strings.HasSuffix(c.Path, "].image") && !c.Under("spec.tolerations") && !c.Under("spec.activeDeadlineSeconds")
}

func shrinks(_, _ *tree.Node, c Change) bool {
	before, _ := c.Old.Quantity()
	after, _ := c.New.Quantity()
	return after.Cmp(before) < 0
}

func wasSet(_, _ *tree.Node, c Change) bool { return c.Old != nil }

func staysHeadless(before, _ *tree.Node, c Change) bool {
	return before.Str("spec", "clusterIP") == "None" && (c.New.Str() == "NodePort" || c.New.Str() == "LoadBalancer")
}

func staysBalanced(before, after *tree.Node, _ Change) bool {
	return before.Str("spec", "type") == "LoadBalancer" && after.Str("spec", "type") == "LoadBalancer"
}

// changesCompletions knows that it defaults to 1 where there is no parallelism, and that an indexed Job may change both together.
func changesCompletions(before, after *tree.Node, _ Change) bool {
	completions := func(job *tree.Node) int {
		if job.Get("spec", "parallelism") == nil {
			return job.Int(1, "spec", "completions")
		}
		return job.Int(-1, "spec", "completions")
	}
	elastic := after.Str("spec", "completionMode") == "Indexed" && completions(after) == after.Int(1, "spec", "parallelism")
	return completions(before) != completions(after) && !elastic
}

// IsFrozen reports whether the server refuses c, a change between two normal forms of kind gk.
func IsFrozen(gk object.GroupKind, before, after *tree.Node, c Change) bool {
	return slices.ContainsFunc(immutable[gk], func(r rule) bool { return c.Under(r.path) && (r.when == nil || r.when(before, after, c)) })
}

// FrozenSpecFields names the fields of a StatefulSet's spec that can never change.
func FrozenSpecFields() (fields []string) {
	for _, r := range immutable[object.StatefulSet] {
		fields = append(fields, strings.TrimPrefix(r.path, "spec."))
	}
	return fields
}

// RemovesClaimTemplate reports whether a whole claim template goes.
func (c Change) RemovesClaimTemplate() bool {
	return c.New == nil && c.Under("spec.volumeClaimTemplates") && !strings.Contains(c.Path, "].")
}

// Field shortens a change's path to what people call the field: "volumeClaimTemplates[data] storage".
func (c Change) Field() string {
	field := strings.TrimPrefix(c.Path, "spec.")
	if field = strings.TrimPrefix(field, "jobTemplate.spec."); strings.HasPrefix(field, "template.spec.") {
		field = field[len("template.spec."):]
	}
	if claim, rest, found := strings.Cut(field, "]."); found && strings.HasPrefix(claim, "volumeClaimTemplates[") {
		return claim + "] " + strings.TrimPrefix(strings.TrimPrefix(rest, "spec."), "resources.requests.")
	}
	return strings.TrimPrefix(field, "resources.requests.")
}
