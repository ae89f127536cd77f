package object

import (
	"slices"
	"strings"

	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Phase is when a hook runs, beside the ordinary objects of an install or upgrade.
type Phase int8

// The phases, in order.
const (
	Before Phase = iota - 1
	During
	After
	// Never is the phase of a hook for another occasion: a test, a rollback, a deletion or a failure.
	Never
)

// hookPhases lists the events of Helm and Argo CD that belong to an install or upgrade.
// Install comes first: a Job for "post-install,pre-upgrade" needs what the install brings.
var hookPhases = []struct {
	event string
	phase Phase
}{
	{"pre-install", Before},
	{"post-install", After},
	{"pre-upgrade", Before},
	{"post-upgrade", After},
	{"crd-install", During},
	{"PreSync", Before},
	{"Sync", During},
	{"PostSync", After},
}

// hookEvents returns the events that run the object. Argo CD's annotation hides Helm's.
func (o *Object) hookEvents() []string {
	if events := commaList(o.Annotation(api.ArgoHook)); events != nil {
		return events
	}
	return commaList(strings.ToLower(o.Annotation(api.HelmHook)))
}

// IsHook reports whether Helm or Argo CD runs the object as a hook.
func (o *Object) IsHook() bool {
	return o.Annotation(api.HelmHook) != "" || o.Annotation(api.ArgoHook) != ""
}

// Phase returns when the object is applied. An ordinary object gives During.
func (o *Object) Phase() Phase {
	events := o.hookEvents()
	if len(events) == 0 {
		return During
	}
	for _, known := range hookPhases {
		if slices.Contains(events, known.event) {
			return known.phase
		}
	}
	return Never
}

// commaList reads an annotation as Argo CD and Helm do: only commas part its items.
func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}
