package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/outdir"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/pkg/fn"
)

// apart reports whether settle and diff take each PATH on its own: they do, unless the PATHs share a lock.
func (f *Fleet) apart() bool { return f.Lock == "" || hasPlaceholder(f.Lock) }

// SettleFlags say what settle takes for the truth.
type SettleFlags struct {
	// From names the file with the live StatefulSets, or is "".
	From         string
	Only, Forget []string
}

// settled is the outcome for one lock.
type settled struct {
	*fn.Settlement
	lock string
	edit []outdir.Change
}

// Settle updates the lock of each PATH, and returns what it did in words.
func (f *Fleet) Settle(paths []string, flags SettleFlags) (string, diag.List) {
	targets, err := f.targets(glob(paths), "", f.apart())
	err = cmp.Or(err, stdinOnce(append([]string{flags.From}, paths...)...))
	if err != nil {
		return "", diag.From(err)
	}
	r := f.reader()
	how := fn.SettleOptions{Only: flags.Only, Forget: flags.Forget, ForgetOnlyGone: len(targets) > 1}
	if flags.From != "" {
		how.Live = new(r.Read(flags.From))
	}
	all, problems := each(f, targets, func(t target) (settled, diag.List) { return f.settleTarget(r, t, how) })
	if problems.Failed() {
		return "", problems
	}
	if refusals := slices.Concat(unmatchedKeys(all, flags), mixedClusters(all), severalAwaited(all, flags)); refusals != nil {
		return "", refusals
	}
	var edits []outdir.Change
	var news strings.Builder
	for _, s := range all {
		edits = append(edits, s.edit...)
		news.WriteString(describe(s.lock, s.Settlement, s.edit != nil, flags.From != ""))
	}
	if err := outdir.Apply(nil, edits); err != nil {
		return "", append(problems, diag.From(err)...)
	}
	if flags.From == "" && slices.ContainsFunc(all, func(s settled) bool { return s.Disarmed != nil }) {
		news.WriteString(afterDisarming)
	}
	return news.String(), problems
}

func (f *Fleet) settleTarget(r *source.Reader, t target, how fn.SettleOptions) (settled, diag.List) {
	in, opts := f.load(r, t)
	if t.lock == "" && !in.Problems.Failed() {
		return settled{}, diag.Errorf(in.Name, "has no lock of its own; pass --lock FILE")
	}
	s, err := fn.Settle(in, opts, how)
	if err != nil {
		return settled{}, diag.From(err)
	}
	return settled{s, t.lock, outdir.Edit(t.lock, opts.Lock, s.Lock)}, s.Warnings
}

// unmatchedKeys refuses a key of --forget or --only that did nothing in any lock.
func unmatchedKeys(all []settled, flags SettleFlags) (problems diag.List) {
	for _, key := range flags.Forget {
		if !slices.ContainsFunc(all, func(s settled) bool { return slices.Contains(s.Forgotten, key) }) {
			problems = append(problems, diag.Errorf("", "--forget %s: no lock has such an entry, or it is still "+
				"rendered and needs it; write it as the lock does, NAMESPACE/NAME", key)...)
		}
	}
	for _, key := range flags.Only {
		if !slices.ContainsFunc(all, func(s settled) bool { return slices.Contains(s.Chosen, key) }) {
			problems = append(problems, diag.Errorf("", "--only %s: no such StatefulSet is rendered; "+
				"write it as the lock does, NAMESPACE/NAME", key)...)
		}
	}
	return problems
}

// mixedClusters refuses to record one live StatefulSet in two locks, of which one must be for another cluster.
func mixedClusters(all []settled) diag.List {
	takenBy := map[string]string{}
	for _, s := range all {
		for _, key := range s.Observed {
			if other, taken := takenBy[key]; taken && other != s.lock {
				return diag.Errorf("", "--from describes one cluster, but its StatefulSet %s would go into both %s "+
					"and %s; settle each PATH from its own cluster", key, other, s.lock)
			}
			takenBy[key] = s.lock
		}
	}
	return nil
}

// severalAwaited refuses one word for the StatefulSets of several locks.
func severalAwaited(all []settled, flags SettleFlags) diag.List {
	var awaited []string
	for _, s := range all {
		for _, key := range s.Awaited {
			awaited = append(awaited, key+" in "+s.lock)
		}
	}
	if flags.Only != nil || len(awaited) <= 1 {
		return nil
	}
	return fn.SeveralAwaited(awaited)
}

const afterDisarming = `This records that the cluster has ALREADY recreated what was armed.
If that change is not merged and synced yet, restore the lock now (git restore): the cluster would reject it unarmed.
Otherwise render again, and commit the lock and the output on their own.
`

func describe(lock string, s *fn.Settlement, changed, fromCluster bool) string {
	var done []string
	for _, part := range []struct {
		verb string
		keys []string
	}{{"settled", s.Disarmed}, {"recorded", s.Recorded}, {"forgot", s.Forgotten}} {
		if part.keys != nil {
			done = append(done, part.verb+" "+strings.Join(part.keys, ", "))
		}
	}
	switch {
	case !changed && fromCluster:
		done = []string{"unchanged; the cluster still has what the lock says"}
	case !changed:
		done = []string{"nothing to settle"}
	case done == nil:
		done = []string{"updated"}
	}
	return diag.Printable(fmt.Sprintf("%s: %s", lock, strings.Join(done, "; "))) + "\n"
}
