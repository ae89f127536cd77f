package kinds

import corev1 "k8s.io/api/core/v1"

// The built-in kinds that divide or extend the cluster itself.
var (
	Namespace = define("", "Namespace", Facts{
		Rank:          RankNamespace,
		ClusterScoped: true,
		Types:         servedAs[corev1.Namespace]("v1"),
		Name:          DNSLabel,
		DataLost:      "everything in the namespace goes with it, claims included",
	})

	CRD = define("apiextensions.k8s.io", "CustomResourceDefinition", Facts{
		Rank:          RankCRD,
		ClusterScoped: true,
		DataLost:      "every object of its kind goes with it",
	})

	_ = define("apiregistration.k8s.io", "APIService", Facts{
		Rank:          RankWebhook,
		ClusterScoped: true,
		References:    []Reference{reference("spec/service/name", Service, Names)},
	})

	_ = define("admissionregistration.k8s.io", "ValidatingWebhookConfiguration", webhooks)
	_ = define("admissionregistration.k8s.io", "MutatingWebhookConfiguration", webhooks)
)

var webhooks = Facts{
	Rank:          RankWebhook,
	ClusterScoped: true,
	References:    []Reference{reference("webhooks/clientConfig/service/name", Service, Names)},
}
