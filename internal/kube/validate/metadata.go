package validate

import (
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
)

var metadataPath = field.NewPath("metadata")

// Metadata checks a Workload's own metadata, so that one slip there is not reported for each of its objects.
func Metadata(o *kube.Object, name, namespace string, labels, annotations map[string]string) diag.List {
	var c checker
	c.requireFormat(dnsSubdomain, name, metadataPath, "name")
	c.must(len(name) <= 63, metadataPath, "name", "must be at most 63 characters, since it is also a label")
	c.optional(dnsLabel, namespace, metadataPath, "namespace")
	c.labelsAndAnnotations(metadataPath, labels, annotations)
	problems := slices.DeleteFunc(c.problems, func(p diag.Problem) bool {
		// Whether Flux will substitute is judged on the generated objects.
		field, exists := o.Node.Locate(p.Field)
		return exists && holdsVariable(field)
	})
	return o.AddLocations(problems)
}

var nameFormats = map[kinds.NameFormat]*format{
	kinds.DNSSubdomain: dnsSubdomain,
	kinds.DNSLabel:     dnsLabel,
	kinds.ServiceName:  serviceName,
	kinds.PathSegment:  pathSegment,
}

func (c *checker) metadata(o *kube.Object, typed kube.Typed) {
	nameFormat := nameFormats[o.Facts.Name]
	if typed == nil {
		var meta metav1.PartialObjectMetadata
		problems := o.Node.Get("metadata").Decode(&meta.ObjectMeta)
		for i := range problems {
			problems[i].Field = "metadata." + problems[i].Field
		}
		c.problems = append(c.problems, problems...)
		typed = &meta
		if o.Owner == nil {
			nameFormat = pathSegment // each kind has its own rule for names; this one holds for all
		}
	}
	c.optional(nameFormat, typed.GetName(), metadataPath, "name")
	if longest := o.Facts.LongestName; longest > 0 && len(typed.GetName()) > longest {
		c.fail(metadataPath.Child("name"), "must be at most %d characters", longest)
	}
	c.optional(dnsLabel, o.Namespace, metadataPath, "namespace")
	c.labelsAndAnnotations(metadataPath, typed.GetLabels(), typed.GetAnnotations())
	for _, name := range typed.GetFinalizers() {
		standard := slices.Contains([]string{
			"kubernetes",
			metav1.FinalizerOrphanDependents,
			metav1.FinalizerDeleteDependents,
		}, name)
		c.must(standard || strings.Contains(name, "/") || o.GoType() == nil, metadataPath, "finalizers",
			"must each be DOMAIN/NAME")
	}
	if len(typed.GetOwnerReferences())+len(typed.GetFinalizers()) > 0 {
		c.addFieldErrors(apivalidation.ValidateOwnerReferences(typed.GetOwnerReferences(),
			metadataPath.Child("ownerReferences")))
		c.addFieldErrors(apivalidation.ValidateFinalizers(typed.GetFinalizers(), metadataPath.Child("finalizers")))
	}
}

func (c *checker) labelsAndAnnotations(at *field.Path, labels, annotations map[string]string) {
	c.labels(labels, at, "labels")
	for key := range annotations {
		c.requireFormat(labelKey, strings.ToLower(key), at, "annotations")
	}
	c.must(apivalidation.ValidateAnnotationsSize(annotations) == nil, at, "annotations", "must be at most 256 KiB in all")
}

func (c *checker) labels(labels map[string]string, at *field.Path, name string) {
	for key, value := range labels {
		if len(labelKey.problems(key))+len(labelValue.problems(value)) > 0 {
			c.requireFormat(labelKey, key, at.Child(name).Key(key), "")
			c.requireFormat(labelValue, value, at.Child(name).Key(key), "")
		}
	}
}

func (c *checker) selector(s *metav1.LabelSelector, at *field.Path, name string) {
	if s == nil {
		return
	}
	at = at.Child(name)
	c.labels(s.MatchLabels, at, "matchLabels")
	for i, r := range s.MatchExpressions {
		c.addFieldErrors(metavalidation.ValidateLabelSelectorRequirement(r, metavalidation.LabelSelectorValidationOptions{},
			at.Child("matchExpressions").Index(i)))
	}
}
