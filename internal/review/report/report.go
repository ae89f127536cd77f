// Package report writes the changes of a diff for a terminal, a pull request or a program.
package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/review"
)

// Report is the changes of every environment, gravest first.
type Report struct {
	Changes []review.Change `json:"changes"`
	// Environments counts those that were compared, changed or not.
	Environments int `json:"-"`
}

// JSON lists every change of every environment.
func (r Report) JSON() string {
	if r.Changes == nil {
		r.Changes = []review.Change{}
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(r) // plain data, into memory
	return out.String()
}

// group is one change, and all the environments that it is the same in.
type group struct {
	review.Change
	environments []string
}

// groups joins changes across environments, which may each have a namespace of their own.
func (r Report) groups() (groups []*group) {
	byContent := map[string][]*group{}
	for _, c := range r.Changes {
		key := fmt.Sprintf("%q %q %d %q %q %q", c.Kind, c.Name, c.Verdict, c.ReasonTexts(), c.Hazards, c.Details)
		i := slices.IndexFunc(byContent[key], func(g *group) bool {
			return g.environments[len(g.environments)-1] != c.Environment
		})
		if i < 0 || c.Environment == "" {
			groups = append(groups, &group{c, []string{c.Environment}})
			byContent[key] = append(byContent[key], groups[len(groups)-1])[:min(len(byContent[key])+1, mostNamesakes)]
			continue
		}
		g := byContent[key][i]
		g.environments = append(g.environments, c.Environment)
		if g.Namespace != c.Namespace {
			g.Namespace = ""
		}
	}
	return groups
}

// mostNamesakes bounds the search where one environment has the same change in many namespaces.
const mostNamesakes = 64

func (g *group) object() string {
	if g.Namespace == "" {
		return g.Kind + " " + g.Name
	}
	return g.Kind + " " + g.Namespace + "/" + g.Name
}

// where names the group's environments, or gives "" where there is only one in all.
func (r Report) where(g *group) string {
	if len(g.environments) == r.Environments && r.Environments > 3 {
		return fmt.Sprintf("all %d environments", r.Environments)
	}
	return strings.Join(g.environments, ", ")
}

// tally gives "1 recreate, 3 rollout".
func (r Report) tally() string {
	var parts []string
	for start, end := 0, 0; start < len(r.Changes); start = end {
		for end < len(r.Changes) && r.Changes[end].Verdict == r.Changes[start].Verdict {
			end++
		}
		parts = append(parts, fmt.Sprintf("%d %s", end-start, r.Changes[start].Verdict))
	}
	return strings.Join(parts, ", ")
}

const noChanges = "No changes.\n"
