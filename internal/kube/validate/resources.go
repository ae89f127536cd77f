package validate

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"render.gitops.dev/render/internal/yamltree"
)

func isStandardResource(name string) bool {
	return name == "cpu" || name == "memory" || name == "ephemeral-storage" ||
		strings.HasPrefix(name, corev1.ResourceHugePagesPrefix)
}

func isExtendedResource(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, corev1.ResourceDefaultNamespacePrefix)
}

func hasCPUOrMemory(list corev1.ResourceList) bool {
	_, cpu := list[corev1.ResourceCPU]
	_, memory := list[corev1.ResourceMemory]
	return cpu || memory
}

func (c *checker) podResources(at *field.Path, p *corev1.PodSpec) {
	if p.Resources != nil {
		c.resources(at.Child("resources"), p.Resources)
	}
	c.amounts(p.Overhead, at, "overhead")
	names := map[string]bool{}
	for i, claim := range p.ResourceClaims {
		at := at.Child("resourceClaims").Index(i)
		c.requireFormat(dnsLabel, claim.Name, at, "name")
		unique(c, names, claim.Name, at, "name")
		if name := cmp.Or(claim.ResourceClaimName, claim.ResourceClaimTemplateName); name != nil {
			c.requireFormat(dnsSubdomain, *name, at, "")
		}
		c.exactlyOne(&claim, at, "resourceClaimName and resourceClaimTemplateName")
	}
}

func (c *checker) resources(at *field.Path, r *corev1.ResourceRequirements) {
	c.amounts(r.Limits, at, "limits")
	c.amounts(r.Requests, at, "requests")
	for name, limit := range r.Limits {
		if size, huge := strings.CutPrefix(string(name), corev1.ResourceHugePagesPrefix); huge {
			page, ok := yamltree.NewString(size).Quantity()
			c.must(ok && page.Value() > 0 && limit.Value()%page.Value() == 0, at.Child("limits").Key(string(name)), "",
				"must be a whole number of pages")
			c.must(hasCPUOrMemory(r.Limits) || hasCPUOrMemory(r.Requests), at, "", "needs cpu or memory beside huge pages")
		}
	}
	for name, request := range r.Requests {
		limit, limited := r.Limits[name]
		switch exact := isExtendedResource(string(name)) || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix); {
		case exact && (!limited || request.Cmp(limit) != 0):
			c.fail(at.Child("requests").Key(string(name)), "must equal its limit, since it cannot be overcommitted")
		case limited && request.Cmp(limit) > 0:
			c.fail(at.Child("requests").Key(string(name)), "%s is above the limit of %s", request.String(), limit.String())
		}
	}
}

func (c *checker) amounts(list corev1.ResourceList, at *field.Path, side string) {
	for resource, amount := range list {
		name := string(resource)
		switch {
		case len(labelKey.problems(name)) > 0 || (!isStandardResource(name) && !strings.Contains(name, "/")):
			c.fail(at.Child(side).Key(name),
				"is not a resource; use cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME")
		case amount.Sign() < 0:
			c.fail(at.Child(side).Key(name), "must not be negative")
		case isExtendedResource(name) && amount.MilliValue()%1000 != 0:
			c.fail(at.Child(side).Key(name), "must be a whole number")
		}
	}
}
