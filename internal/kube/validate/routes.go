package validate

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/yamltree"
)

// route checks the names in a generated HTTPRoute or Route, which have no type in k8s.io/api.
func (c *checker) route(o *kube.Object) {
	at := field.NewPath("spec")
	for _, key := range []string{"host", "hostnames"} {
		o.Node.Each([]string{"spec", key}, func(host *yamltree.Node) {
			c.requireFormat(dnsSubdomain, strings.TrimPrefix(host.Text, "*."), at, key)
		})
	}
	for i, parent := range o.Node.Items("spec", "parentRefs") {
		at := at.Child("parentRefs").Index(i)
		c.optional(dnsLabel, parent.Str("namespace"), at, "namespace")
		c.optional(dnsSubdomain, parent.Str("sectionName"), at, "sectionName")
	}
}
