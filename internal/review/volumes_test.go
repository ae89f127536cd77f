package review_test

import (
	"slices"
	"strings"
	"testing"

	"render.gitops.dev/render/internal/review"
)

func TestPodsThatStartOnAnEmptyVolumeAreDataLoss(t *testing.T) {
	const pages = "storage: {pages: {mountPath: /data, size: 1Gi}}"
	wiki := workload("wiki", pages)
	edit := func(config, old, with string) string { return strings.Replace(config, old, with, 1) }
	mounting := func(claim string) string {
		return workload("wiki", "volumes: {v: {mountPath: /data, persistentVolumeClaim: {claimName: "+claim+"}}}")
	}
	for name, c := range map[string]struct {
		before, after string
		loses         bool
	}{
		"a new name":            {wiki, workload("docs", pages), true},
		"a new namespace":       {wiki, edit(wiki, "name: wiki", "name: wiki, namespace: other"), true},
		"a new key":             {wiki, edit(wiki, "pages", "files"), true},
		"a new type":            {wiki, workload("wiki", pages, "type: StatefulSet"), true},
		"no size":               {wiki, edit(wiki, ", size: 1Gi", ""), true},
		"a new subPath":         {wiki, edit(wiki, "size:", "subPath: v2, size:"), true},
		"a StatefulSet's key":   {db("1Gi"), edit(db("1Gi"), "{data:", "{files:"), true},
		"a StatefulSet's size":  {db("1Gi"), edit(db("1Gi"), ", size: 1Gi", ""), true},
		"a StatefulSet's name":  {db("1Gi"), edit(db("1Gi"), "name: db", "name: store"), true},
		"a new key and path":    {wiki, edit(edit(wiki, "pages", "files"), "/data", "/files"), true},
		"a new name, no size":   {wiki, workload("docs", "storage: {pages: {mountPath: /data}}"), true},
		"a new first ordinal":   {db("1Gi"), db("1Gi", "patches: {StatefulSet: {spec: {ordinals: {start: 1}}}}"), true},
		"a new mount path":      {wiki, edit(wiki, "/data", "/pages"), false},
		"a new type, one claim": {wiki, workload("wiki", pages, "type: CronJob", `schedule: "0 3 * * *"`), false},
		"a restored copy": {
			wiki,
			edit(wiki, "pages: {", "copy: {dataSourceRef: {kind: PersistentVolumeClaim, name: a}, "),
			false,
		},
		"someone else's claim": {mounting("a"), mounting("b"), false},
		"a removal":            {wiki, "", false},
		"another one more":     {wiki, wiki + workload("docs", pages), false},
	} {
		t.Run(name, func(t *testing.T) {
			// With a lock of its own, the new side is as if the user had confirmed the change.
			changes := scenario{before: c.before, after: c.after, settled: !strings.Contains(name, "StatefulSet's")}.changes(t)
			loses := slices.ContainsFunc(changes, func(c review.Change) bool { return c.Verdict == review.DataLoss })
			if loses != c.loses || len(changes) == 0 {
				t.Errorf("want data-loss %t:\n%s", c.loses, summary(changes))
			}
		})
	}
}

func TestARemovalThatBuildRefusesIsDataLoss(t *testing.T) {
	for _, config := range []string{db("1Gi"), workload("wiki", "storage: {pages: {mountPath: /data, size: 1Gi}}")} {
		if got := summary(scenario{before: config}.changes(t)); !strings.HasPrefix(got, "data-loss") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestOtherProjectsWorkloadsRollOut(t *testing.T) {
	rollout := func(image string) string {
		return manifest("argoproj.io/v1alpha1", "Rollout", "a",
			"spec: {template: {spec: {containers: [{name: a, image: "+image+"}]}}}")
	}
	got := summary(scenario{before: rollout("one"), after: rollout("two")}.changes(t))
	if got != "rollout Rollout a: containers[a].image one -> two" {
		t.Errorf("got:\n%s", got)
	}
}
