package kinds

import corev1 "k8s.io/api/core/v1"

// The built-in kinds that hold a pod's config.
var (
	ConfigMap = define("", "ConfigMap", Facts{
		Rank:      RankOther,
		Types:     servedAs[corev1.ConfigMap]("v1"),
		Immutable: []ImmutableField{{"data", wasImmutable}, {"binaryData", wasImmutable}, {"immutable", wasImmutable}},
	})

	Secret = define("", "Secret", Facts{
		Rank:      RankOther,
		Types:     servedAs[corev1.Secret]("v1"),
		Defaults:  map[string]Defaults{"Secret": {Values: values{"type": "Opaque"}}},
		Immutable: []ImmutableField{{Path: "type"}, {"data", wasImmutable}, {"immutable", wasImmutable}},
		References: []Reference{
			// The server deletes a token Secret whose account does not exist.
			prerequisite(`metadata/annotations/kubernetes.io\/service-account.name`, GroupKind{Kind: "ServiceAccount"}),
		},
	})
)

func wasImmutable(u Update) bool { return u.Before.Str("immutable") == "true" }
