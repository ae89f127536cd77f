package object

import (
	"slices"
	"strings"
	"unicode"

	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (o *Object) syncOptions() []string { return commaList(o.Annotation(api.ArgoSyncOptions)) }

// isRunTogether spots options with no comma between them, which Argo CD takes for one unknown option.
func isRunTogether(option string) bool { return strings.ContainsFunc(option, unicode.IsSpace) }

// HasUnreadableSyncOption reports whether Argo CD will ignore some of the object's sync options.
func (o *Object) HasUnreadableSyncOption() bool {
	return slices.ContainsFunc(o.syncOptions(), isRunTogether)
}

// HasSyncOption reports whether Argo CD's sync options include one such as Force=true.
func (o *Object) HasSyncOption(option string) bool { return slices.Contains(o.syncOptions(), option) }

// AddSyncOptions adds each option whose name is not set already, so a user's choice wins. A hook gets none.
func (o *Object) AddSyncOptions(add ...string) {
	if o.IsHook() {
		return
	}
	options := o.syncOptions()
	for _, option := range add {
		name := option[:strings.IndexByte(option, '=')+1]
		setsName := func(have string) bool { return strings.HasPrefix(have, name) && !isRunTogether(have) }
		if !slices.ContainsFunc(options, setsName) {
			options = append(options, option)
		}
	}
	slices.Sort(options)
	o.Annotate(api.ArgoSyncOptions, strings.Join(options, ","))
}

// RemoveSyncOptions takes options out again.
func (o *Object) RemoveSyncOptions(remove ...string) {
	options := slices.DeleteFunc(o.syncOptions(), func(option string) bool { return slices.Contains(remove, option) })
	if o.Unannotate(api.ArgoSyncOptions); len(options) > 0 {
		o.Annotate(api.ArgoSyncOptions, strings.Join(options, ","))
	}
}

// Force tells Argo CD and Flux to delete and recreate the object when the server refuses an update.
// Argo CD cannot force under server-side apply.
func (o *Object) Force() {
	o.AddSyncOptions("Force=true", "ServerSideApply=false")
	o.Annotate(api.FluxForce, "enabled")
}

// IsForced reports whether either applier would recreate the object.
func (o *Object) IsForced() bool {
	return o.HasSyncOption("Force=true") || strings.EqualFold(o.Annotation(api.FluxForce), "enabled")
}

// Protect keeps both appliers from ever deleting the object, unless its own annotations say otherwise.
func (o *Object) Protect() {
	o.AddSyncOptions("Delete=false", "Prune=false")
	o.AnnotateIfUnset(api.FluxPrune, "disabled")
	o.AnnotateIfUnset(api.ArgoCompareOptions, "IgnoreExtraneous")
}
