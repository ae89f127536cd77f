package v1alpha1

import rbacv1 "k8s.io/api/rbac/v1"

// ServiceAccount is the pod's identity.
type ServiceAccount struct {
	Name        string          `json:"name,omitempty" short:"" doc:"An existing account to use; none is generated."`
	Annotations map[string]Text `json:"annotations,omitempty" doc:"Annotations of the generated account."`
}

// RBAC grants rights to the pod's account.
type RBAC struct {
	Rules        []rbacv1.PolicyRule `json:"rules,omitempty" doc:"A Role in the Workload's namespace."`
	ClusterRules []rbacv1.PolicyRule `json:"clusterRules,omitempty" doc:"A ClusterRole called NAMESPACE-NAME."`
}
