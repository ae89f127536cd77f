// Package lock is the committed record of what the cluster has. docs/lock.md defines its format.
package lock

import (
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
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
	// Claims holds the keys of the claims that Workloads other than StatefulSets own.
	Claims map[string]bool
}

// New returns an empty lock.
func New() *Lock {
	return &Lock{StatefulSets: map[string]*Entry{}, ImageSets: map[string]string{}, Claims: map[string]bool{}}
}

// Empty reports whether there is nothing to record.
func (l *Lock) Empty() bool { return len(l.StatefulSets)+len(l.ImageSets)+len(l.Claims) == 0 }

// Entry is what the cluster has of one StatefulSet.
type Entry struct {
	// Spec holds the immutable fields, in normal form.
	Spec *tree.Node
	// DeletesClaims says that the cluster has, or may have, whenDeleted: Delete.
	DeletesClaims bool
	// PolicyFrom says how DeletesClaims is known.
	PolicyFrom PolicySource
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
	// Lagging says that some claims may still have the size of an earlier, smaller template.
	Lagging bool `json:"lagging"`
	// Count is how many ordinals it takes to cover the lagging claims that the cluster was seen to have.
	Count int32 `json:"count"`
	// Abandoned says that the user has agreed to pods that start without these claims.
	Abandoned bool `json:"abandoned"`
}

var (
	specType      = reflect.TypeFor[appsv1.StatefulSetSpec]()
	claimSpecType = reflect.TypeFor[corev1.PersistentVolumeClaimSpec]()
)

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

// IsMixedWith reports whether claims made from two templates differ in more than their size.
func IsMixedWith(locked, template *tree.Node) bool {
	after := meaning.Normalize(template.Get("spec"), claimSpecType)
	return slices.ContainsFunc(meaning.Compare("spec", locked.Get("spec"), after), func(c meaning.Change) bool {
		return !c.Under("spec.resources.requests")
	})
}
