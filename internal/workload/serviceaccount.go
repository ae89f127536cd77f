package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"render.gitops.dev/render/internal/kube/kinds"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (b *builder) account() api.ServiceAccount {
	return ptr.Deref(b.spec.ServiceAccount, api.ServiceAccount{})
}

func (b *builder) accountName() string { return cmp.Or(b.account().Name, b.name()) }

func (b *builder) serviceAccount() {
	if account := b.account(); account.Name == "" {
		b.add(kinds.ServiceAccount, &corev1.ServiceAccount{ObjectMeta: b.objectMeta(b.name(), nil, account.Annotations)})
	} else if account.Annotations != nil {
		b.errorf("spec.serviceAccount.annotations",
			"cannot go with name: render does not emit an account that exists already")
	}
}

// automount keeps the API token out of a pod that has no use for it.
func (b *builder) automount() *bool {
	if b.spec.AutomountServiceAccountToken != nil || b.account().Name != "" {
		return b.spec.AutomountServiceAccountToken
	}
	rules, clusterRules := b.rules()
	return new(len(rules)+len(clusterRules) > 0)
}
