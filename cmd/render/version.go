package main

import (
	"cmp"
	"runtime/debug"

	"github.com/spf13/pflag"
)

// version is set by the linker in make dist.
var version string

func versionCommand() command {
	return command{
		name: "version", summary: "Print the version",
		examples: `
  render version`,
		setup: func(console, *pflag.FlagSet) func([]string) outcome {
			return func([]string) outcome {
				info, _ := debug.ReadBuildInfo() // a module build always has it
				return outcome{stdout: "render " + cmp.Or(version, info.Main.Version) + "\n"}
			}
		},
	}
}
