package main

import "github.com/spf13/pflag"

func checkCommand() command {
	return command{
		name: "check", args: "PATH... -o DIR", summary: "Fail, with a diff, if DIR or the lock is out of date",
		about: `
It takes the same arguments as build, writes nothing, and exits with 1 if build would change anything.`,
		examples: `
  render check overlays/* -o 'rendered/{name}'`,
		setup: func(c console, flags *pflag.FlagSet) func([]string) outcome {
			f := renderFlags(c, flags)
			out := outputFlags(f, flags)
			return func(paths []string) (o outcome) {
				if *out == "" {
					return usageError("check needs -o DIR, the directory to compare with")
				}
				if o.stdout, o.problems = f.Check(paths, *out); o.stdout != "" {
					o.finding = "out of date; run render build with the same arguments, and commit the result"
				}
				return o
			}
		},
	}
}
