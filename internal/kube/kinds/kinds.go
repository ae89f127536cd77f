// Package kinds holds what render knows about each kind of object, as one record a kind.
package kinds

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// GroupKind names a kind, whatever its version.
type GroupKind struct{ Group, Kind string }

// Facts is the record of one kind. A kind with no record is namespaced, has RankOther, and nothing else is known of it.
type Facts struct {
	Rank          Rank
	ClusterScoped bool
	// Types are the Go types by apiVersion. Only a kind that has one is validated beyond its metadata.
	Types map[string]reflect.Type
	// Name is the format of its names, and LongestName a limit below that format's.
	Name        NameFormat
	LongestName int

	// PodPath leads to the pod template.
	PodPath []string
	// Rolls says that a changed pod template replaces the running pods.
	Rolls bool
	// StrategyField, under spec, is a strategy whose defaulted rollingUpdate blocks a change of type.
	StrategyField string

	// References are the fields that name other objects, besides those of a pod.
	References []Reference
	// Defaults holds what the server fills in, by the name of the Go struct, besides the defaults of a pod.
	Defaults map[string]Defaults
	// Immutable lists the fields that the server will not let change.
	Immutable []ImmutableField

	// DataLost says what deleting such an object destroys that Git cannot bring back. It is "" if nothing.
	DataLost string
	// SecretName leads to the name of a Secret that the object's controller makes.
	SecretName []string
	// SecretNameIsOptional says that without that field, the Secret has the object's own name.
	SecretNameIsOptional bool
	// NamesCredentials says that the spec names Secrets and accounts, in fields that differ with its provider.
	NamesCredentials bool
	// SecretFields lead to values that are as secret as a Secret's data.
	SecretFields [][]string
	// SpecHashed says that OpenShift's operators keep a hash of the spec.
	SpecHashed bool
}

// Rank orders the files of one component. It is fixed by kind, so adding an object renames nothing.
type Rank int

// The ranks. Their numbers are part of the file names.
const (
	RankNamespace Rank = iota
	RankCRD
	RankServiceAccount
	RankRBAC
	RankOther
	RankWorkload
	RankClusterOperator
	RankWebhook
)

// NameFormat is the server's rule for the names of a kind.
type NameFormat uint8

// The formats of names.
const (
	DNSSubdomain NameFormat = iota
	DNSLabel
	ServiceName
	PathSegment
)

var (
	records = map[GroupKind]*Facts{}
	unknown = &Facts{Rank: RankOther}
)

// define adds a record, and returns the name of its kind.
func define(group, kind string, facts Facts) GroupKind {
	gk := GroupKind{group, kind}
	records[gk] = &facts
	return gk
}

func servedAs[T any](apiVersion string) map[string]reflect.Type {
	return map[string]reflect.Type{apiVersion: reflect.TypeFor[T]()}
}

// Facts returns the kind's record.
func (gk GroupKind) Facts() *Facts { return cmp.Or(records[gk], unknown) }

// HoldsData reports whether deleting such an object destroys something that Git cannot bring back.
func (f *Facts) HoldsData() bool { return f.DataLost != "" }

// APIVersion returns the newest apiVersion that render has a type for, or "".
func (f *Facts) APIVersion() (newest string) {
	for version := range f.Types {
		newest = max(newest, version)
	}
	return newest
}

// byName prefers the shorter group where two kinds share a name, which is always the built-in one.
var byName = sync.OnceValue(func() map[string]GroupKind {
	named := map[string]GroupKind{}
	longestFirst := func(a, b GroupKind) int {
		return cmp.Or(len(b.Group)-len(a.Group), strings.Compare(a.Group, b.Group))
	}
	for _, gk := range slices.SortedFunc(maps.Keys(records), longestFirst) {
		named[gk.Kind] = gk
	}
	return named
})

// Named returns the known kind of that name, as a reference such as roleRef gives it.
func Named(kind string) GroupKind { return cmp.Or(byName()[kind], GroupKind{Kind: kind}) }

// BuiltInNames returns the names of the kinds that have a Go type, sorted.
var BuiltInNames = sync.OnceValue(func() (names []string) {
	for gk, facts := range records {
		if facts.Types != nil {
			names = append(names, gk.Kind)
		}
	}
	slices.Sort(names)
	return names
})

// APIVersionOf returns the apiVersion of a Go type, or "" if no record has that type.
func APIVersionOf(t reflect.Type) string {
	for apiVersion, served := range Named(t.Name()).Facts().Types {
		if served == t {
			return apiVersion
		}
	}
	return ""
}
