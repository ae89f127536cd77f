package review_test

import (
	"testing"

	"render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestScalingThatDeletesClaims(t *testing.T) {
	set := func(fields string) fn.Input {
		const policy = "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, "
		return fn.Parse("in.yaml", []byte(rendertest.ChartStatefulSet("1Gi", policy+fields)))
	}
	autoscaler := fn.Parse("hpa.yaml", []byte(rendertest.Manifest("autoscaling/v2", "HorizontalPodAutoscaler", "db",
		"spec: {minReplicas: 3, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}}")))
	cases := map[string]struct {
		after fn.Input
		loses bool
	}{
		"up":              {set("replicas: 4"), false},
		"down":            {set("replicas: 2"), true},
		"shifted":         {set("replicas: 3, ordinals: {start: 1}"), true},
		"replicas is cut": {set(""), true},
		// The applier resets replicas to one before the autoscaler acts.
		"to an autoscaler": {fn.Join(set(""), autoscaler), true},
	}
	for name, c := range cases {
		changes, err := fn.Diff(set("replicas: 3"), c.after)
		if err != nil || len(changes) == 0 || (changes[0].Verdict == fn.VerdictDataLoss) != c.loses {
			t.Errorf("%s: got %v (%v)", name, changes, err)
		}
	}
}
