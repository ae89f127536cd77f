// Package stamp writes the annotations that every object gets: sync options and hashes.
package stamp

import (
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/par"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Marks adds what Argo CD and Flux need to know about an object in its usual state.
func Marks(objects []*object.Object) diag.List {
	protectNamespaces(objects)
	return par.Concat(objects, mark)
}

func mark(o *object.Object) (problems diag.List) {
	if o.IsStub() {
		return nil
	}
	if o.HasUnreadableSyncOption() {
		problems = o.Warnf(syncOptionsField, "has options with no comma between them, which Argo CD ignores; add the commas")
	}
	if o.Phase() == object.Never {
		// Flux knows no hooks, and would run an uninstall Job at the install.
		o.Annotate(api.FluxSSA, "Ignore")
	}
	if isTooLargeForClientSideApply(o) {
		problems = append(problems, applyOnServer(o)...)
	}
	if o.Info.Rank == object.RankWorkload {
		// Argo CD reads this from the live object, so it must be there before a change of type.
		o.AddSyncOptions("PruneLast=true")
	}
	switch o.GroupKind {
	case object.StatefulSet:
		// Going back to server-side apply after a forced sync fails for good.
		o.AddSyncOptions("ServerSideApply=false")
	case object.Claim, object.Volume:
		// Pruning one shows in a review, but deleting the Application does not.
		o.AddSyncOptions("Delete=false")
	case object.ClusterOperator:
		expectVersion(o)
	}
	return problems
}

const syncOptionsField = "metadata.annotations[" + api.ArgoSyncOptions + "]"

// expectVersion copies the version to an annotation for the health checks, since the server drops a manifest's status.
func expectVersion(o *object.Object) {
	for _, v := range o.Node.Items("status", "versions") {
		if v.Str("name") == "operator" {
			o.Annotate(api.ExpectedVersion, v.Str("version"))
		}
	}
}
