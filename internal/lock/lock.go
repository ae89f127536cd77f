// Package lock is the committed record of what the cluster has. docs/lock.md defines its format.
package lock

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// Lock is the content of a lock file.
type Lock struct {
	// StatefulSets is keyed by NAMESPACE/NAME, or the name alone.
	StatefulSets map[string]*Entry
	// ImageSets holds the digest of each immutable set.
	ImageSets map[string]string
}

// New returns an empty lock.
func New() *Lock { return &Lock{map[string]*Entry{}, map[string]string{}} }

// Empty reports whether there is nothing to record.
func (l *Lock) Empty() bool { return len(l.StatefulSets)+len(l.ImageSets) == 0 }

// Entry is what the cluster has of one StatefulSet.
type Entry struct {
	// Spec holds the immutable fields, in normal form.
	Spec *tree.Node
	// DeletesClaims says that the cluster has, or may have, whenDeleted: Delete.
	DeletesClaims bool
	// UnsettledClaims says that Spec has no claim templates, but a render since then has had some.
	UnsettledClaims bool
	// Claims holds what the claim templates do not say about the claims themselves.
	Claims map[string]Claim
}

// Claim is how the claims of one template differ from it.
type Claim struct {
	// GrownTo is the size that render has asked for under expand.
	GrownTo *resource.Quantity `json:"grownTo"`
	// Growing says that GrownTo has not been settled.
	Growing bool `json:"growing"`
	// Largest is the size of claims that an earlier, larger template left.
	Largest *resource.Quantity `json:"largest"`
	// Mixed says that an earlier template left claims of another class or mode.
	Mixed bool `json:"mixed"`
}

var specType = reflect.TypeFor[appsv1.StatefulSetSpec]()

// Frozen returns the normal form of the immutable fields in a StatefulSet's spec.
func Frozen(spec *tree.Node) *tree.Node {
	frozen := tree.NewMap()
	for _, name := range meaning.FrozenSpecFields() {
		if n := spec.Get(name); n != nil {
			frozen.Kids = append(frozen.Kids, n)
		}
	}
	return meaning.Normalize(frozen, specType)
}

// NewEntry returns the entry of a StatefulSet that the cluster has just as it stands.
func NewEntry(o *object.Object) *Entry {
	e := &Entry{Spec: Frozen(o.Node.Get("spec")), DeletesClaims: o.DeletesClaims("whenDeleted"), Claims: map[string]Claim{}}
	for name, size := range o.GrownClaims() {
		e.Claims[name] = Claim{GrownTo: &size}
	}
	return e
}

// Templates returns the locked claim templates.
func (e *Entry) Templates() []*tree.Node { return e.Spec.Items("volumeClaimTemplates") }

// MayHaveClaims reports whether the cluster has, or may have, claims of this StatefulSet.
func (e *Entry) MayHaveClaims() bool { return len(e.Templates()) > 0 || e.UnsettledClaims }

// Changes lists how a StatefulSet's immutable fields differ from the entry.
func (e *Entry) Changes(o *object.Object) []meaning.Change {
	return meaning.Compare("spec", e.Spec, Frozen(o.Node.Get("spec")))
}
