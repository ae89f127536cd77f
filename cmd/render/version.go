package main

import (
	"cmp"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in make dist.
var version string

func versionOutcome() outcome {
	info, _ := debug.ReadBuildInfo() // a module build always has it
	return outcome{stdout: "render " + cmp.Or(version, info.Main.Version) + "\n"}
}

func versionCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  render version",
		Args:    withUsage(cobra.NoArgs),
		Run:     c.runs(func([]string) outcome { return versionOutcome() }),
	}
}
