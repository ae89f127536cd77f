package kinds

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"render.gitops.dev/render/internal/yamltree"
)

// The built-in kinds of storage.
var (
	Claim = define("", "PersistentVolumeClaim", Facts{
		Rank:     RankOther,
		Types:    servedAs[corev1.PersistentVolumeClaim]("v1"),
		DataLost: "its volume, and the data on it, may go with it",
		References: []Reference{
			reference("spec/storageClassName", StorageClass, Needs),
			reference("spec/volumeName", Volume, Names),
		},
		Defaults: map[string]Defaults{
			"PersistentVolumeClaim":     {Tidy: dropTypeAndStatus},
			"PersistentVolumeClaimSpec": {Values: values{"volumeMode": "Filesystem"}},
		},
		Immutable: append(
			fixed("spec.storageClassName", "spec.accessModes", "spec.volumeMode", "spec.selector",
				"spec.dataSource", "spec.dataSourceRef"),
			ImmutableField{"spec.volumeName", wasSet},
			ImmutableField{"spec.resources.requests.storage", shrinks},
		),
	})

	Volume = define("", "PersistentVolume", Facts{
		Rank:          RankOther,
		ClusterScoped: true,
		DataLost:      "the data on it may go with it",
	})

	StorageClass = define(storagev1.GroupName, "StorageClass", Facts{
		Rank:          RankOther,
		ClusterScoped: true,
		Types:         servedAs[storagev1.StorageClass]("storage.k8s.io/v1"),
		Immutable:     fixed("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
		Defaults: map[string]Defaults{
			"StorageClass": {Values: values{"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"}},
		},
	})

	_ = define(storagev1.GroupName, "CSIDriver", Facts{
		Rank:          RankOther,
		ClusterScoped: true,
		Types:         servedAs[storagev1.CSIDriver]("storage.k8s.io/v1"),
		Name:          PathSegment,
		Defaults:      map[string]Defaults{"CSIDriverSpec": {Values: values{"attachRequired": "true"}}},
		Immutable:     fixed("spec.attachRequired", "spec.volumeLifecycleModes"),
		SpecHashed:    true,
	})
)

// dropTypeAndStatus takes out what the server adds to a claim template.
func dropTypeAndStatus(claim *yamltree.Node) {
	for _, key := range []string{"apiVersion", "kind", "status"} {
		claim.Delete(key)
	}
}

func wasSet(u Update) bool { return u.Old != nil }

func shrinks(u Update) bool {
	before, _ := u.Old.Quantity()
	after, _ := u.New.Quantity()
	return after.Cmp(before) < 0
}
