// Package stamp writes the annotations that every object gets: sync options and hashes.
package stamp

import (
	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Marks adds what Argo CD and Flux need to know about an object in its usual state.
func Marks(objects []*object.Object) {
	for _, o := range objects {
		if o.IsStub() {
			continue
		}
		if o.Info.Rank == object.RankWorkload {
			// Argo CD reads this from the live object, so it must be there before a change of type.
			o.AddSyncOptions("PruneLast=true")
		}
		if o.GroupKind == object.StatefulSet {
			// Going back to server-side apply after a forced sync fails for good.
			o.AddSyncOptions("ServerSideApply=false")
		}
		if o.GroupKind == object.ClusterOperator {
			expectVersion(o)
		}
	}
}

// expectVersion copies the version to an annotation for the health checks, since the server drops a manifest's status.
func expectVersion(o *object.Object) {
	for _, v := range o.Node.Items("status", "versions") {
		if v.Str("name") == "operator" {
			o.Annotate(api.ExpectedVersion, v.Str("version"))
		}
	}
}
