package fn

import (
	"render.gitops.dev/render/internal/pipeline"
	"render.gitops.dev/render/internal/review"
)

// Verdict is what a change does to an object in a cluster. docs/review.md defines each.
type Verdict string

// The verdicts, gravest first.
const (
	VerdictDataLoss Verdict = "data-loss"
	VerdictRejected Verdict = "rejected"
	VerdictRecreate Verdict = "recreate"
	VerdictDelete   Verdict = "delete"
	VerdictRollout  Verdict = "rollout"
	VerdictUpdate   Verdict = "update"
	VerdictCreate   Verdict = "create"
)

// Change is what happens to one object. It never holds a Secret's values.
type Change struct {
	Kind, Namespace, Name string
	Verdict               Verdict
	// Reasons are for people. Those for the verdict come first.
	Reasons []string
	Hazards []Hazard
}

// Hazard is a risk that depends on other objects or on the applier.
type Hazard struct {
	// ID is the hazard's name in docs/review.md.
	ID      string
	Message string
}

// Diff compares two sets of manifests as they are, like render diff OLD NEW. The gravest change comes first.
func Diff(before, after Input) ([]Change, error) {
	oldSide, problems := review.AsIs(*before.parse())
	newSide, more := review.AsIs(*after.parse())
	err := errorOf(append(problems, more...))
	if err != nil {
		return nil, err
	}
	return changesOf(review.Compare(oldSide, newSide)), nil
}

// Revision is the config at one commit, with that commit's lock in its Options.
type Revision struct {
	Input   Input
	Options Options
}

// DiffRevisions renders two revisions and compares them, like render diff --base.
// A change that Render refuses because it leaves data behind is no error here: its verdict is VerdictDataLoss.
func DiffRevisions(before, after Revision) ([]Change, error) {
	oldSide, err := before.side()
	if err != nil {
		return nil, err
	}
	newSide, err := after.side()
	if err != nil {
		return nil, err
	}
	return changesOf(review.Compare(oldSide, newSide)), nil
}

func (r Revision) side() (review.Side, error) {
	settings, err := r.Options.internal()
	if err != nil {
		return review.Side{}, err
	}
	render, problems := pipeline.Run(r.Input.parse(), settings.ForReview())
	if render == nil {
		return review.Side{}, errorOf(problems)
	}
	return review.Rendered(render), nil
}

func changesOf(found []review.Change) (changes []Change) {
	for _, c := range found {
		change := Change{
			Kind:      c.Kind,
			Namespace: c.Namespace,
			Name:      c.Name,
			Verdict:   Verdict(c.Verdict.String()),
			Reasons:   c.ReasonTexts(),
		}
		for _, hazard := range c.Hazards {
			change.Hazards = append(change.Hazards, Hazard{ID: string(hazard.ID), Message: hazard.Message})
		}
		changes = append(changes, change)
	}
	return changes
}
