package object

import "cmp"

// The range of run levels. Argo CD's wave 0 is the default level.
const (
	DefaultLevel = 50
	LastLevel    = 99
)

// LevelOfWave returns the run level that is nearest to a sync wave.
func LevelOfWave(wave int) int { return min(max(wave+DefaultLevel, 0), LastLevel) }

// Step is an object's turn under an applier that knows neither hooks nor waves.
type Step struct {
	Phase Phase
	// Wave orders the steps of one phase. For a Helm hook it is the weight.
	Wave int
}

// Compare orders steps, earliest first.
func (s Step) Compare(other Step) int {
	return cmp.Or(cmp.Compare(s.Phase, other.Phase), cmp.Compare(s.Wave, other.Wave))
}
