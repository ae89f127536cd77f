package workload

import "strings"

type httpRouteSpec struct {
	ParentRefs []gatewayRef    `json:"parentRefs"`
	Hostnames  []string        `json:"hostnames"`
	Rules      []httpRouteRule `json:"rules"`
}

type gatewayRef struct {
	Name        string `json:"name"`
	Namespace   string `json:"namespace"`
	SectionName string `json:"sectionName"`
	Port        int32  `json:"port"`
}

type httpRouteRule struct {
	Matches     []httpRouteMatch `json:"matches"`
	BackendRefs []gatewayRef     `json:"backendRefs"`
}

type httpRouteMatch struct {
	Path struct {
		Type  string `json:"type"`
		Value string `json:"value"`
	} `json:"path"`
}

func (b *builder) httpRoute() {
	r := b.spec.HTTPRoute
	if r == nil {
		return
	}
	parent := gatewayRef{Name: r.Gateway, SectionName: r.SectionName}
	if namespace, name, found := strings.Cut(r.Gateway, "/"); found {
		parent.Namespace = namespace
		parent.Name = name
	}
	if parent.Name == "" {
		b.errorf("spec.httpRoute.gateway", "is required, as NAME or NAMESPACE/NAME")
	}
	_, port := b.servicePort("spec.httpRoute", r.Port, "http")
	rule := httpRouteRule{BackendRefs: []gatewayRef{{Name: b.name(), Port: port}}}
	for _, path := range pathsOrRoot(r.Paths) {
		var match httpRouteMatch
		match.Path.Type = "PathPrefix"
		match.Path.Value = path
		rule.Matches = append(rule.Matches, match)
		if !strings.HasPrefix(path, "/") {
			b.errorf("spec.httpRoute.paths", "%q must start with /", path)
		}
	}
	b.keep(custom[httpRouteSpec]{"gateway.networking.k8s.io/v1", "HTTPRoute", b.objectMeta(b.name(), nil, r.Annotations),
		&httpRouteSpec{[]gatewayRef{parent}, r.Hostnames, []httpRouteRule{rule}}}.object())
}
