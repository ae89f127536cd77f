package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/outdir"
	"render.gitops.dev/render/pkg/fn"
)

// apart reports whether settle and diff take each PATH on its own: they do, unless the PATHs share a lock.
func (f *Fleet) apart() bool { return f.Lock == "" || hasPlaceholder(f.Lock) }

// Settle updates the lock of each PATH, and returns what it did in words. from names the live StatefulSets, or is "".
func (f *Fleet) Settle(paths []string, from string, forget []string) (string, diag.List) {
	targets, err := f.targets(glob(paths), "", f.apart())
	if err = cmp.Or(err, stdinOnce(append([]string{from}, paths...)...)); err != nil {
		return "", diag.From(err)
	}
	r, how := f.reader(), fn.SettleOptions{Forget: forget, ForgetOnlyGone: len(targets) > 1}
	if from != "" {
		how.Live = new(r.Read(from))
	}
	type settled struct {
		*fn.Settlement
		edit []outdir.Change
	}
	all, problems := each(f, targets, func(t target) (settled, diag.List) {
		in, opts := f.load(r, t)
		if t.lock == "" && !in.Problems.Failed() {
			return settled{}, diag.Errorf(in.Name, "has no lock of its own; pass --lock FILE")
		}
		s, err := fn.Settle(in, opts, how)
		if err != nil {
			return settled{}, diag.From(err)
		}
		return settled{s, outdir.Edit(t.lock, opts.Lock, s.Lock)}, s.Warnings
	})
	if problems.Failed() {
		return "", problems
	}
	var edits []outdir.Change
	var news strings.Builder
	for i, s := range all {
		edits = append(edits, s.edit...)
		forget = slices.DeleteFunc(slices.Clone(forget), func(key string) bool { return slices.Contains(s.Forgotten, key) })
		news.WriteString(describe(targets[i].lock, s.Settlement, s.edit != nil, from != ""))
	}
	if len(forget) > 0 {
		return "", diag.Errorf("", "--forget %s: no lock has such an entry, or its StatefulSet is still rendered and needs it; write it as the lock does, NAMESPACE/NAME", strings.Join(forget, ", "))
	}
	if err := outdir.Apply(nil, edits); err != nil {
		return "", append(problems, diag.From(err)...)
	}
	if from == "" && slices.ContainsFunc(all, func(s settled) bool { return s.Disarmed != nil }) {
		news.WriteString(afterDisarming)
	}
	return news.String(), problems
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
