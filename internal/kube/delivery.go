package kube

// Delivery is what an object's annotations tell the appliers, in no applier's terms.
// The zero value is an ordinary object.
type Delivery struct {
	// Removal marks a manifest that only deletes the live object with the same ID.
	Removal bool
	// Hook is nil unless the object is applied only on some occasions.
	Hook *Hook
	// Wave is the wave that the object asks for, or nil.
	Wave *int
	// Audience limits the object to some clusters, or is nil.
	Audience Audience
	// Variables says whether each ${NAME} in the object will be replaced.
	Variables Variables
	// AsksForVariables says that the object itself has turned that on.
	AsksForVariables bool
}

// Hook says when a hook runs.
type Hook struct {
	Events []string
	Phase  Phase
	// Weight orders the hooks of one phase, or is nil.
	Weight *int
}

// Audience is the clusters that an object is for. Its String tells apart the copies of one identity.
type Audience interface {
	String() string
	// Overlaps reports whether some cluster is in both. other is nil for an object that names no clusters.
	Overlaps(other Audience) bool
}

// Variables says whether the variables in an object will be replaced before it is applied.
type Variables uint8

// The states of Variables. It is unknown for a stream or a flat directory, whose applier may or may not.
const (
	VariablesUnknown Variables = iota
	VariablesOn
	VariablesOff
)

// IsRemoval reports whether the manifest only asks for its namesake to be deleted.
func (o *Object) IsRemoval() bool { return o.Delivery.Removal }

// IsHook reports whether the object is applied only on some occasions.
func (o *Object) IsHook() bool { return o.Delivery.Hook != nil }

// Phase returns when the object is applied. An ordinary object gives During.
func (o *Object) Phase() Phase {
	if o.Delivery.Hook == nil {
		return During
	}
	return o.Delivery.Hook.Phase
}

// Handling is what the pipeline wants every applier to do with an object. Each writes it in its own annotations.
type Handling struct {
	// Keep asks that the object is never pruned or deleted.
	Keep bool
	// Force asks that the object is deleted and created again if the server refuses an update.
	Force bool
	// ForceOnEverySync asks, while Force holds, for that to happen whatever the server says.
	ForceOnEverySync bool
	// Disarm asks for the force marks of an earlier pass to be taken off.
	Disarm bool
	// PinWave asks for the object's Wave to be written down.
	PinWave bool
}
