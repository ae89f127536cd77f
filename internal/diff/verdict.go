package diff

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

// Change is what happens to one object.
type Change struct {
	// Environment names the PATH, where there are several.
	Environment string   `json:"environment,omitempty"`
	Kind        string   `json:"kind"`
	Namespace   string   `json:"namespace"`
	Name        string   `json:"name"`
	Verdict     Verdict  `json:"verdict"`
	Reasons     []string `json:"reasons"`
	Hazards     []Hazard `json:"hazards,omitempty"`
	Details     []Detail `json:"details,omitempty"`

	// growsUnderFlux says that this is a claim which Flux will try to grow.
	growsUnderFlux bool
	// left are the mounts of a workload that goes, and empty those of one that comes with new claims.
	left, empty []mount
}

// Hazard is a risk that depends on other objects or on the applier. Its message holds no text from a manifest.
type Hazard struct {
	ID      string `json:"id"`
	Message string `json:"message"`
}

// Detail is one changed field, as the lines of a unified diff.
type Detail struct {
	Field string   `json:"field"`
	Lines []string `json:"lines"`
}

// OfDirectory returns the change of an output directory's layout or settings, which puts all its objects at risk.
func OfDirectory(name, what string) Change {
	change := Change{Kind: "Directory", Name: name}
	change.judge(DataLoss, what)
	change.warn("layout", "No object shows this. For a new layout, turn the applier's pruning off before this merges, "+
		"and on again once it has synced.")
	return change
}

// judge raises the verdict to v. The reasons for the gravest verdict come first.
func (c *Change) judge(v Verdict, reasons ...string) {
	if v > c.Verdict {
		c.Verdict, c.Reasons = v, slices.Concat(reasons, c.Reasons)
	} else {
		c.Reasons = append(c.Reasons, reasons...)
	}
}

func (c *Change) warn(id, format string, args ...any) {
	c.Hazards = append(c.Hazards, Hazard{id, fmt.Sprintf(format, args...)})
}
