package validate

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func (c *checker) claim(at *field.Path, s *corev1.PersistentVolumeClaimSpec) {
	c.required(len(s.AccessModes) > 0, at, "accessModes")
	for _, mode := range s.AccessModes {
		oneOf(c, mode, at, "accessModes", corev1.ReadWriteOnce, corev1.ReadOnlyMany, corev1.ReadWriteMany,
			corev1.ReadWriteOncePod)
	}
	onePod := func(mode corev1.PersistentVolumeAccessMode) bool { return mode == corev1.ReadWriteOncePod }
	c.must(!slices.ContainsFunc(s.AccessModes, onePod) || len(slices.DeleteFunc(slices.Clone(s.AccessModes), onePod)) == 0,
		at, "accessModes", "cannot have other modes beside ReadWriteOncePod")
	c.must(s.Resources.Requests.Storage().Sign() > 0, at, "resources.requests.storage", "is required, and must be above 0")
	c.optional(dnsSubdomain, ptr.Deref(s.StorageClassName, ""), at, "storageClassName")
	c.optional(dnsSubdomain, ptr.Deref(s.VolumeAttributesClassName, ""), at, "volumeAttributesClassName")
	oneOfIfPresent(c, s.VolumeMode, at, "volumeMode", corev1.PersistentVolumeFilesystem, corev1.PersistentVolumeBlock)
	c.selector(s.Selector, at, "selector")
	if ref := s.DataSource; ref != nil {
		c.dataSource(at.Child("dataSource"), ref.APIGroup, ref.Kind, ref.Name)
	}
	if ref := s.DataSourceRef; ref != nil {
		c.dataSource(at.Child("dataSourceRef"), ref.APIGroup, ref.Kind, ref.Name)
		c.must(s.DataSource == nil || (s.DataSource.Kind == ref.Kind && s.DataSource.Name == ref.Name), at, "dataSource",
			"must match dataSourceRef")
	}
}

func (c *checker) dataSource(at *field.Path, group *string, kind, name string) {
	c.required(name != "", at, "name")
	c.optional(dnsSubdomain, ptr.Deref(group, ""), at, "apiGroup")
	c.must(kind == "PersistentVolumeClaim" || (kind != "" && ptr.Deref(group, "") != ""), at, "kind",
		"must be PersistentVolumeClaim, or come with an apiGroup")
}
