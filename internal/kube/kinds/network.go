package kinds

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"render.gitops.dev/render/internal/yamltree"
)

// The built-in kinds of networking.
var (
	Service = define("", "Service", Facts{
		Rank:  RankOther,
		Types: servedAs[corev1.Service]("v1"),
		Name:  ServiceName,
		Defaults: map[string]Defaults{
			"ServiceSpec": {Values: values{"type": "ClusterIP", "sessionAffinity": "None"}},
			"ServicePort": {Values: values{"protocol": "TCP"}, Tidy: dropDefaultTargetPort},
		},
		Immutable: []ImmutableField{
			{"spec.clusterIP", setsClusterIP},
			{"spec.type", exposesHeadless},
			{"spec.loadBalancerClass", staysLoadBalancer},
		},
	})

	Ingress = define(networkingv1.GroupName, "Ingress", Facts{
		Rank:  RankOther,
		Types: servedAs[networkingv1.Ingress]("networking.k8s.io/v1"),
		References: []Reference{
			reference("spec/rules/http/paths/backend/service/name", Service, Names),
			reference("spec/defaultBackend/service/name", Service, Names),
			reference("spec/tls/secretName", Secret, Names),
			reference(`metadata/annotations/ingress.kubernetes.io\/auth-secret`, Secret, Names),
			reference(`metadata/annotations/nginx.ingress.kubernetes.io\/auth-secret`, Secret, Names),
			reference(`metadata/annotations/nginx.ingress.kubernetes.io\/auth-tls-secret`, Secret, Names),
			reference(`metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap`, ConfigMap, Names),
		},
	})

	NetworkPolicy = define(networkingv1.GroupName, "NetworkPolicy", Facts{
		Rank:  RankOther,
		Types: servedAs[networkingv1.NetworkPolicy]("networking.k8s.io/v1"),
	})
)

func dropDefaultTargetPort(port *yamltree.Node) {
	if yamltree.Equal(port.Get("targetPort"), port.Get("port")) {
		port.Delete("targetPort")
	}
}

// setsClusterIP lets a clusterIP be dropped: the server accepts that, and keeps the old one.
func setsClusterIP(u Update) bool {
	return u.New != nil && u.Before.Str("spec", "type") != "ExternalName"
}

func exposesHeadless(u Update) bool {
	return u.Before.Str("spec", "clusterIP") == "None" && (u.New.Str() == "NodePort" || u.New.Str() == "LoadBalancer")
}

func staysLoadBalancer(u Update) bool {
	return u.Before.Str("spec", "type") == "LoadBalancer" && u.After.Str("spec", "type") == "LoadBalancer"
}
