package layout

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"render.gitops.dev/render/internal/object"
)

// FluxChainDir is the directory with the Kustomizations of the levels.
const FluxChainDir = "chain"

var phaseNames = map[object.Phase]string{object.Before: "pre", object.During: "wave", object.After: "post"}

// StepName gives 40 for a run level, and else the phase and the wave or weight: wave-1000, pre-m5 for minus five.
func StepName(step object.Step) string {
	level := object.LevelOfWave(step.Wave)
	if step.Phase == object.During && level == step.Wave+object.DefaultLevel {
		return fmt.Sprintf("%02d", level)
	}
	return phaseNames[step.Phase] + "-" + strings.Replace(strconv.Itoa(step.Wave), "-", "m", 1)
}

// levelDir is not the bare number that the first release used. Its chain would apply the upgrade's commit
// before the new one took over, and prune whatever had moved to another level.
func levelDir(step object.Step) string { return "level-" + StepName(step) }

var levelDirName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:level-)?(\d\d)|level-(pre|wave|post)-(m?\d+))$`)
})

// StepOfDir returns the step of a level's directory, of this release or the first.
func StepOfDir(name string) (step object.Step, isLevel bool) {
	match := levelDirName().FindStringSubmatch(name)
	if match == nil {
		return step, false
	}
	if level, err := strconv.Atoi(match[1]); err == nil {
		return object.Step{Wave: level - object.DefaultLevel}, true
	}
	for phase, phaseName := range phaseNames {
		if phaseName == match[2] {
			step.Phase = phase
		}
	}
	step.Wave, _ = strconv.Atoi(strings.Replace(match[3], "m", "-", 1)) // the pattern has only digits
	return step, true
}

// IsFluxDir reports whether the Flux layout makes, or made, a directory of that name.
func IsFluxDir(name string) bool {
	_, isLevel := StepOfDir(name)
	return isLevel || name == FluxChainDir
}
