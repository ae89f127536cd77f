package review_test

import (
	"testing"

	"render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestTheGateWatchesWhatTheLockSaysOfThePolicy(t *testing.T) {
	small := rendertest.ChartStatefulSet("1Gi", "")
	large := rendertest.ChartStatefulSet("2Gi", "")
	deleting := rendertest.ChartStatefulSet("1Gi", deletes)
	settled := func(config string, how fn.SettleOptions) []byte {
		r := &rendertest.Repo{T: t}
		r.Settle(config, how)
		return r.Lock
	}
	built := rendertest.NewRepo(t, small).Lock
	onWord := settled(small, fn.SettleOptions{})
	seen := settled(small, rendertest.Cluster(t, small))
	seenDeleting := settled(small, rendertest.Cluster(t, deleting))
	at := func(config string, lock []byte) fn.Revision {
		return fn.Revision{Input: fn.Parse("in.yaml", []byte(config)), Options: fn.Options{Lock: lock}}
	}
	cases := map[string]struct {
		before, after fn.Revision
		want          fn.Verdict
	}{
		"armed, never settled":      {at(small, built), at(large, built), fn.VerdictDataLoss},
		"armed and settled at once": {at(small, built), at(large, onWord), fn.VerdictDataLoss},
		"armed after a settle":      {at(small, onWord), at(large, onWord), fn.VerdictRecreate},
		"armed with a look at it":   {at(small, built), at(large, seen), fn.VerdictRecreate},
		"a seen Delete is reverted": {at(small, seenDeleting), at(small, onWord), fn.VerdictDataLoss},
		"Delete and its record go": {
			at(deleting, settled(deleting, fn.SettleOptions{})),
			at(small, built),
			fn.VerdictDataLoss,
		},
	}
	for name, c := range cases {
		changes, err := fn.DiffRevisions(c.before, c.after)
		if err != nil || len(changes) == 0 || changes[0].Verdict != c.want {
			t.Errorf("%s: got %v (%v), want %s", name, changes, err, c.want)
		}
	}
}
