//go:build unix

package main

import (
	"fmt"
	"strings"

	"render.gitops.dev/render/tests/fleet"
)

// row is one piece of work, done by render and by its peer.
type row struct {
	name, command         string
	peerName, peerCommand string
	// before runs ahead of each timing of command.
	before string
	// floor is the least ratio of the peer's time to render's, and memoryFloor the same for peak memory.
	floor, memoryFloor float64
}

const (
	allOverlays       = "render build fleet/overlays/* -o rendered/{name}"
	kustomizeOverlays = "sh -c ls -d plain-fleet/overlays/* | xargs -P2 -n1 kustomize build"
)

var rows = []row{
	{"`build`, 1 Workload", "render build 1.yaml", "Helm", "helm template chart-1", "", 3, 1},
	{"`build`, 100 Workloads", "render build 100.yaml", "Helm", "helm template chart-100", "", 3, 1},
	{"`build`, 1,000 Workloads", "render build 1000.yaml", "Helm", "helm template chart-1000", "", 3, 1},
	{
		"`build`, 10,000 Workloads", "render build 10000.yaml", "render at 1,000", "render build 1000.yaml", "",
		1.0 / 12, 1.0 / 12,
	},
	{"KRM function, 1 Workload", "render <list-1.yaml", "Helm", "helm template chart-1", "", 3, 0},
	{"KRM function, 1,000 Workloads", "render <list-1000.yaml", "Helm", "helm template chart-1000", "", 3, 0},
	{
		"Plugin command, an overlay of 10 Workloads", "render build fleet/overlays/env001 --argocd", "kustomize",
		"kustomize build plain-fleet/overlays/env001", "", 0, 0,
	},
	{
		"`build` of a kustomization, 100 Workloads", "render build base-100", "kustomize",
		"kustomize build plain-100", "", 5, 0,
	},
	{
		"`build` of a kustomization, 1,000 Workloads", "render build base-1000", "kustomize",
		"kustomize build plain-1000", "", 20, 0,
	},
	{
		"`build -o`, 100 overlays, into an empty directory", allOverlays, "kustomize, two at a time", kustomizeOverlays,
		"sh -c mv rendered $(mktemp -d old-XXXXXX)", 5, 0,
	},
	{"`build -o`, 100 overlays, up to date", allOverlays, "kustomize, two at a time", kustomizeOverlays, "", 5, 0},
	{
		"`check`, 100 overlays", "render check fleet/overlays/* -o rendered/{name}", "kustomize, two at a time",
		kustomizeOverlays, "", 5, 0,
	},
	{
		"`diff --base`, 100 overlays", "render diff --base HEAD fleet/overlays/*", "kustomize, two at a time",
		kustomizeOverlays, "", 0, 0,
	},
	{"5,000 objects passed through", "render build helm-out.yaml", "Helm", "helm template chart-1000", "", 1, 0},
	{
		"`diff` of 5,200 objects, 100 changed", "render diff old.yaml new.yaml", "`build` of both sides",
		"sh -c render build 1000.yaml; render build edited.yaml", "", 1, 0,
	},
}

func writeInputs() error {
	trees := map[string]fleet.Files{
		".": {
			"list-1.yaml": fleet.ResourceList(1), "list-1000.yaml": fleet.ResourceList(1000),
			"10000.yaml":  fleet.Workloads(10000),
			"edited.yaml": strings.Replace(fleet.Workloads(1000), "LOG_LEVEL: info", "LOG_LEVEL: debug", 50),
		},
		"fleet":       fleet.Overlays(fleet.WorkloadBase(10), "Workload", 100),
		"plain-fleet": fleet.Overlays(fleet.PlainBase(10), "Deployment", 100),
	}
	for _, n := range []int{1, 100, 1000} {
		trees["."][fmt.Sprintf("%d.yaml", n)] = fleet.Workloads(n)
		trees[fmt.Sprintf("chart-%d", n)] = fleet.Chart(n)
		trees[fmt.Sprintf("base-%d", n)] = fleet.WorkloadBase(n)
		trees[fmt.Sprintf("plain-%d", n)] = fleet.PlainBase(n)
	}
	for dir, files := range trees {
		if err := files.Write(dir); err != nil {
			return err
		}
	}
	_, err := run(".", `sh -c set -e
		helm template chart-1000 >helm-out.yaml
		render build 1000.yaml >old.yaml
		render build edited.yaml >new.yaml
		render build 'fleet/overlays/*' -o 'rendered/{name}'
		git init -q && git add fleet rendered && git -c user.name=bench -c user.email=bench@example.com commit -qm fleet
		echo '  logLevel: Debug' >>fleet/base/c0001.yaml
		render build 'fleet/overlays/*' -o 'rendered/{name}'`)
	return err
}
