package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
)

// Network holds the ways in and out of a Workload.
type Network struct {
	Service        *Service           `json:"service,omitempty" doc:"Options of the Service that ports brings, or false for none."`
	Services       map[string]Service `json:"services,omitempty" doc:"Further Services, called NAME-KEY."`
	Ingress        *Ingress           `json:"ingress,omitempty" doc:"An Ingress."`
	HTTPRoute      *HTTPRoute         `json:"httpRoute,omitempty" doc:"A Gateway API HTTPRoute."`
	Route          *Route             `json:"route,omitempty" doc:"An OpenShift Route."`
	NetworkPolicy  *NetworkPolicy     `json:"networkPolicy,omitempty" doc:"A NetworkPolicy for the pods."`
	ServiceMonitor *ServiceMonitor    `json:"serviceMonitor,omitempty" doc:"A Prometheus ServiceMonitor."`
}

// Service takes every field of a Service's spec, with ports by name.
type Service struct {
	Enabled     *bool           `json:"enabled,omitempty" short:"" doc:"Default true."`
	Ports       []string        `json:"ports,omitempty" doc:"The names of the ports to serve. Default all."`
	Labels      map[string]Text `json:"labels,omitempty"`
	Annotations map[string]Text `json:"annotations,omitempty"`

	corev1.ServiceSpec `json:",inline"`
}

// Backend is what an Ingress or route shares: a port of the Service.
type Backend struct {
	Port        string          `json:"port,omitempty" doc:"The name of the port. Default the only one, or http."`
	Annotations map[string]Text `json:"annotations,omitempty"`
}

// Ingress sends hosts and paths to the Service.
type Ingress struct {
	Host             string   `json:"host,omitempty" short:"" doc:"The host name."`
	Hosts            []string `json:"hosts,omitempty" doc:"Further host names."`
	Paths            []string `json:"paths,omitempty" doc:"Path prefixes. Default /."`
	IngressClassName *string  `json:"ingressClassName,omitempty" aka:"className"`
	TLSSecret        string   `json:"tlsSecret,omitempty" aka:"tls" doc:"The Secret with the certificate for all the hosts."`

	Backend `json:",inline"`
}

// HTTPRoute attaches the Service to a Gateway.
type HTTPRoute struct {
	Gateway     string   `json:"gateway" short:"" aka:"parentRefs" doc:"The Gateway, as NAME or NAMESPACE/NAME."`
	SectionName string   `json:"sectionName,omitempty" doc:"The Gateway's listener."`
	Hostnames   []string `json:"hostnames,omitempty" aka:"host"`
	Paths       []string `json:"paths,omitempty" doc:"Path prefixes. Default /."`

	Backend `json:",inline"`
}

// Route exposes the Service through OpenShift's router.
type Route struct {
	Host        string `json:"host,omitempty" short:"" doc:"The host name. Default: the router picks one."`
	Path        string `json:"path,omitempty"`
	Termination string `json:"termination,omitempty" enum:"edge reencrypt passthrough none" doc:"Where TLS ends. Default edge; plain HTTP is redirected."`

	Backend `json:",inline"`
}

// NetworkPolicy limits traffic to the pods, and from them where egress is set.
type NetworkPolicy struct {
	Enabled *bool                                   `json:"enabled,omitempty" short:"" doc:"Default true."`
	Ingress []networkingv1.NetworkPolicyIngressRule `json:"ingress,omitempty" doc:"Default: anyone may reach the declared ports, and nothing else. [] lets nothing in."`
	Egress  []networkingv1.NetworkPolicyEgressRule  `json:"egress,omitempty" doc:"Default: no limit. [] lets nothing out."`
}

// ServiceMonitor has Prometheus scrape a port of the Service.
type ServiceMonitor struct {
	Port          string          `json:"port,omitempty" short:"" doc:"The name of the port. Default the only one, or metrics."`
	Path          string          `json:"path,omitempty"`
	Scheme        string          `json:"scheme,omitempty" enum:"http https"`
	Interval      string          `json:"interval,omitempty"`
	ScrapeTimeout string          `json:"scrapeTimeout,omitempty"`
	Labels        map[string]Text `json:"labels,omitempty" doc:"Labels that your Prometheus selects monitors by."`
}
