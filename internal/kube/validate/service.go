package validate

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (c *checker) service(at *field.Path, s *corev1.ServiceSpec) {
	headless := s.ClusterIP == corev1.ClusterIPNone
	balanced := s.Type == corev1.ServiceTypeLoadBalancer
	onNodes := balanced || s.Type == corev1.ServiceTypeNodePort
	oneOf(c, s.Type, at, "type", "", corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort,
		corev1.ServiceTypeLoadBalancer, corev1.ServiceTypeExternalName)
	c.must(!headless || !onNodes, at, "clusterIP", "cannot be None for a NodePort or LoadBalancer")
	if s.Type == corev1.ServiceTypeExternalName {
		c.requireFormat(dnsSubdomain, strings.TrimSuffix(s.ExternalName, "."), at, "externalName")
		c.must(s.ClusterIP == "" && len(s.IPFamilies) == 0 && s.IPFamilyPolicy == nil, at, "type",
			"ExternalName cannot go with clusterIP or IP families")
	} else {
		c.required(headless || len(s.Ports) > 0, at, "ports")
	}
	if s.ClusterIP != "" && !headless {
		c.ip(s.ClusterIP, at.Child("clusterIP"))
	}
	for _, ip := range s.ExternalIPs {
		c.ip(ip, at.Child("externalIPs"))
	}
	for _, family := range s.IPFamilies {
		oneOf(c, family, at, "ipFamilies", corev1.IPv4Protocol, corev1.IPv6Protocol)
	}
	for _, cidr := range s.LoadBalancerSourceRanges {
		c.cidr(strings.TrimSpace(cidr), at.Child("loadBalancerSourceRanges"))
	}
	c.must(balanced ||
		(len(s.LoadBalancerSourceRanges) == 0 && s.LoadBalancerClass == nil && s.AllocateLoadBalancerNodePorts == nil),
		at, "type",
		"must be LoadBalancer for loadBalancerSourceRanges, loadBalancerClass or allocateLoadBalancerNodePorts")
	c.labels(s.Selector, at, "selector")
	oneOf(c, s.SessionAffinity, at, "sessionAffinity", "", corev1.ServiceAffinityNone, corev1.ServiceAffinityClientIP)
	if a := s.SessionAffinityConfig; s.SessionAffinity == corev1.ServiceAffinityClientIP && a != nil && a.ClientIP != nil {
		within(c, a.ClientIP.TimeoutSeconds, 1, 86400, at, "sessionAffinityConfig.clientIP.timeoutSeconds")
	}
	oneOf(c, s.ExternalTrafficPolicy, at, "externalTrafficPolicy", "", corev1.ServiceExternalTrafficPolicyCluster,
		corev1.ServiceExternalTrafficPolicyLocal)
	c.must(s.ExternalTrafficPolicy == "" || onNodes || len(s.ExternalIPs) > 0, at, "externalTrafficPolicy",
		"is for a NodePort or LoadBalancer")
	c.must(s.HealthCheckNodePort == 0 ||
		(balanced && s.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal), at, "healthCheckNodePort",
		"is for a LoadBalancer with externalTrafficPolicy Local")
	oneOfIfPresent(c, s.InternalTrafficPolicy, at, "internalTrafficPolicy", corev1.ServiceInternalTrafficPolicyCluster,
		corev1.ServiceInternalTrafficPolicyLocal)
	oneOfIfPresent(c, s.IPFamilyPolicy, at, "ipFamilyPolicy", corev1.IPFamilyPolicySingleStack,
		corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack)
	oneOfIfPresent(c, s.TrafficDistribution, at, "trafficDistribution", "PreferClose", "PreferSameZone", "PreferSameNode")
	c.servicePorts(at.Child("ports"), s)
}

func (c *checker) servicePorts(at *field.Path, s *corev1.ServiceSpec) {
	names := map[string]bool{}
	numbers := map[string]bool{}
	for i, p := range s.Ports {
		at := at.Index(i)
		protocol := cmp.Or(p.Protocol, corev1.ProtocolTCP)
		if p.Name != "" || len(s.Ports) > 1 {
			c.requireFormat(dnsLabel, p.Name, at, "name")
			unique(c, names, p.Name, at, "name")
		}
		c.portNumber(p.Port, at, "port")
		c.protocol(p.Protocol, at)
		if len(s.Ports) > 1 {
			unique(c, numbers, fmt.Sprintf("port %d/%s", p.Port, protocol), at, "port")
		}
		if p.TargetPort != intstr.FromInt32(0) && p.TargetPort != intstr.FromString("") {
			c.port(p.TargetPort, at, "targetPort")
		}
		if p.AppProtocol != nil {
			c.requireFormat(labelKey, *p.AppProtocol, at, "appProtocol")
		}
		if p.NodePort != 0 {
			c.must(s.Type != "" && s.Type != corev1.ServiceTypeClusterIP, at, "nodePort", "is for a NodePort or LoadBalancer")
			c.must(p.NodePort >= 30000 && p.NodePort <= 32767, at, "nodePort",
				"must be between 30000 and 32767; for a cluster with another range, annotate the Service with "+api.Validate+
					`: "false"`)
			unique(c, numbers, fmt.Sprintf("nodePort %d/%s", p.NodePort, protocol), at, "nodePort")
		}
	}
}

func (c *checker) cidr(value string, at *field.Path) {
	c.addFieldErrors(validation.IsValidCIDRForLegacyField(at, value, false, nil))
}
