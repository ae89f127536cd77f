package review

import (
	"fmt"
	"slices"
	"strings"
)

// Verdict is what a change does to one object. A greater one is graver.
type Verdict int

// The verdicts, mildest first.
const (
	Create Verdict = iota
	Update
	Rollout
	Delete
	Recreate
	Rejected
	DataLoss
)

var verdictNames = []string{"create", "update", "rollout", "delete", "recreate", "rejected", "data-loss"}

func (v Verdict) String() string { return verdictNames[v] }

// MarshalText gives the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// ParseVerdicts reads the names of verdicts.
func ParseVerdicts(names []string) (verdicts []Verdict, err error) {
	for _, name := range names {
		i := slices.Index(verdictNames, strings.TrimSpace(name))
		if i < 0 {
			return nil, fmt.Errorf("unknown verdict %q; the verdicts are %s", name, strings.Join(verdictNames, ", "))
		}
		verdicts = append(verdicts, Verdict(i))
	}
	return verdicts, nil
}

// VerdictNames returns the name of every verdict, mildest first.
func VerdictNames() []string { return slices.Clone(verdictNames) }
