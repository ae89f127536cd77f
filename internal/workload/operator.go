package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"render.gitops.dev/render/internal/applier/cvo"
	"render.gitops.dev/render/internal/kube/kinds"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (b *builder) operatorVersion() string {
	if b.context.Payload {
		return cmp.Or(string(b.spec.Operator.Version), cvo.SnapshotVersion)
	}
	return cmp.Or(string(b.spec.Operator.Version), b.images.Version(), cvo.SnapshotVersion)
}

func (b *builder) operatorEnv() map[string]api.EnvValue {
	env := map[string]api.EnvValue{"RELEASE_VERSION": {Value: api.Text(b.operatorVersion())}}
	if b.spec.Operator.LeaderElection {
		namespace := &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"}
		env["COMPONENT_NAMESPACE"] = api.EnvValue{EnvVarSource: corev1.EnvVarSource{FieldRef: namespace}}
	}
	return env
}

func (b *builder) leaseRules() []rbacv1.PolicyRule {
	if b.spec.Operator == nil || !b.spec.Operator.LeaderElection {
		return nil
	}
	return []rbacv1.PolicyRule{
		{
			APIGroups: []string{"coordination.k8s.io"},
			Resources: []string{"leases"},
			Verbs:     []string{"create", "get", "list", "patch", "update", "watch"},
		},
		{APIGroups: []string{""}, Resources: []string{"events"}, Verbs: []string{"create", "patch"}},
	}
}

func (b *builder) statusRules() []rbacv1.PolicyRule {
	if b.spec.Operator == nil || b.spec.Operator.ClusterOperator == "" {
		return nil
	}
	group := []string{kinds.ClusterOperator.Group}
	return []rbacv1.PolicyRule{
		// These verbs cannot be limited to one name.
		{APIGroups: group, Resources: []string{"clusteroperators"}, Verbs: []string{"create", "get", "list", "watch"}},
		{
			APIGroups: group, Resources: []string{"clusteroperators", "clusteroperators/status"},
			ResourceNames: []string{b.spec.Operator.ClusterOperator}, Verbs: []string{"get", "patch", "update"},
		},
	}
}
