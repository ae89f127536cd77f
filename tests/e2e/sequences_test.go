package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var sequences = flag.Int("sequences", 12, "how many random sequences to play under each applier")

// settings are what a sequence edits.
type settings struct {
	name, mode, whenDeleted, whenScaled string
	size, replicas                      int
}

// configOf gives an emptyDir for size 0.
func (a *app) configOf(s settings) string {
	size := ""
	if s.size > 0 {
		size = fmt.Sprintf(", size: %dGi", s.size)
	}
	return a.workload(s.name, "type: StatefulSet", "image: example.com/db:1", "storageChange: "+s.mode, fmt.Sprint("replicas: ", s.replicas),
		fmt.Sprintf("persistentVolumeClaimRetentionPolicy: {whenDeleted: %s, whenScaled: %s}", s.whenDeleted, s.whenScaled),
		"storage: {data: {mountPath: /data"+size+"}}")
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (s settings) edited(r *rand.Rand) settings {
	for range 1 + r.IntN(2) {
		switch r.IntN(10) {
		case 0, 1, 2, 3:
			s.size = max(0, s.size+pick(r, -s.size, -1, 1, 1, 2))
		case 4:
			s.mode = pick(r, "recreate", "recreate", "expand", "expand", "discard")
		case 5, 6:
			s.whenDeleted = pick(r, "Retain", "Delete")
		case 7:
			s.whenScaled = pick(r, "Retain", "Delete")
		case 8:
			s.replicas = 1 + r.IntN(3)
		default:
			s.name = pick(r, "db", "store")
		}
	}
	return s
}

// player plays one sequence. history holds the settings of each commit.
type player struct {
	*app
	history []settings
	// synced is the commit that the cluster has.
	synced int
	log    []string
}

func (p *player) head() settings { return p.history[len(p.history)-1] }

func (p *player) note(s settings, format string, args ...any) {
	p.history, p.log = append(p.history, s), append(p.log, fmt.Sprintf(format, args...))
}

func (p *player) edit(s settings, how string) {
	var forget []string
	if s.name != p.head().name {
		forget = []string{p.head().name}
	}
	if err := p.try(p.configOf(s), forget...); err == nil {
		p.note(s, "%s %+v", how, s)
	} else if !strings.Contains(err.Error(), "exit status 2") {
		p.Fatal(err)
	}
}

// mayLoseClaims says whether the user has asked for that, between the cluster's commit and the newest.
func (p *player) mayLoseClaims() bool {
	running, head := p.history[p.synced], p.head()
	removed := slices.ContainsFunc(p.history[p.synced:], func(s settings) bool { return s.name != running.name })
	return running.mode == "discard" || head.mode == "discard" || (running.whenDeleted == "Delete" && removed) ||
		((running.whenScaled == "Delete" || head.whenScaled == "Delete") && head.replicas < running.replicas)
}

func (p *player) syncAndJudge() {
	before := p.claims()
	// A sync may be refused, such as that of a revert past a settle. That must lose nothing either.
	err := p.trySync()
	if err != nil {
		p.awaitControllers()
	}
	p.log = append(p.log, fmt.Sprintf("sync: %.200v", err))
	after := p.claims()
	for name, uid := range before {
		if after[name] != uid && !p.mayLoseClaims() {
			p.Fatalf("claim %s was deleted:\n%s", name, strings.Join(p.log, "\n"))
		}
	}
	if err == nil {
		p.synced = len(p.history) - 1
	}
}

func (p *player) step(r *rand.Rand) {
	switch last := len(p.history) - 1; {
	case r.IntN(10) < 6 || last == 0:
		p.edit(p.head().edited(r), "edit")
	case r.IntN(4) == 0:
		p.edit(p.history[last-1], "undo by hand")
	case r.IntN(3) == 0:
		// The one thing that the lock cannot know; see docs/storage.md.
		if _, err := command(p.dir, "git", "revert", "--no-edit", "HEAD"); err == nil {
			if p.note(p.history[last-1], "git revert"); p.mustSyncFirst() {
				p.syncAndJudge()
			}
		}
	case p.synced == last && r.IntN(2) == 0:
		p.settle()
		p.note(p.head(), "settle")
	default:
		if _, err := command(p.dir, append([]string{"render", "settle", "app.yaml"}, p.fromCluster()...)...); err == nil {
			p.edit(p.head(), "settle --from")
		}
	}
	if r.IntN(3) > 0 {
		p.syncAndJudge()
	}
}

func TestNoRandomSequenceDeletesAClaimUnasked(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*sequences) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			underBothAppliers(t, func(t *testing.T, applier applier) {
				r, first := rand.New(rand.NewPCG(seed, 3)), settings{"db", "recreate", "Retain", "Retain", 4, 2}
				p := &player{app: newApp(t, applier), history: []settings{first}}
				p.ship(p.configOf(first))
				for range 16 {
					p.step(r)
				}
				p.syncAndJudge()
				t.Logf("%d commits:\n%s", len(p.history), strings.Join(p.log, "\n"))
			})
		})
	}
}
