package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/diag"
)

// Exit codes.
const (
	exitOK = iota
	exitFinding
	exitBadInput
)

// outcome is what a command has to say. On an error, only the problems are printed.
type outcome struct {
	stdout   string
	problems diag.List
	// finding makes the exit code 1.
	finding string
}

func usageError(format string, args ...any) outcome {
	return outcome{problems: diag.Errorf("", format, args...)}
}

type command struct {
	name, args, summary, about, examples string
	// setup declares the flags, and returns what to do once they are parsed.
	setup func(console, *pflag.FlagSet) func(args []string) outcome
}

func commands() []command {
	return []command{buildCommand(), checkCommand(), diffCommand(), settleCommand(), imagesCommand(), initCommand(), schemaCommand(), versionCommand()}
}

func (c console) run(args []string) int {
	switch {
	case len(args) == 0 && !isTerminal(c.stdin):
		return c.finish(c.function())
	case len(args) == 0, len(args) == 1 && slices.Contains([]string{"help", "--help", "-h"}, args[0]):
		return c.finish(outcome{stdout: overview()})
	case args[0] == "help":
		args = []string{args[1], "--help"}
	case args[0] == "--version":
		args = []string{"version"}
	}
	var names []string
	for _, cmd := range commands() {
		if names = append(names, cmd.name); cmd.name == args[0] {
			return c.finish(cmd.run(c, args[1:]))
		}
	}
	if nearest := diag.Nearest(args[0], names); nearest != "" {
		return c.finish(usageError("unknown command %q; did you mean %q?", args[0], nearest))
	}
	return c.finish(usageError("unknown command %q; the commands are %s", args[0], strings.Join(names, ", ")))
}

func (cmd command) run(c console, args []string) outcome {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	do := cmd.setup(c, flags)
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		return outcome{stdout: cmd.help(flags)}
	case err != nil:
		return usageError("%v; see render %s --help", err, cmd.name)
	case flags.NArg() == 0 && cmd.args != "" && cmd.args[0] != '[', flags.NArg() > 0 && cmd.args == "":
		return usageError("usage: render %s; see render %s --help", strings.TrimSpace(cmd.name+" "+cmd.args), cmd.name)
	}
	return do(flags.Args())
}

func (cmd command) help(flags *pflag.FlagSet) string {
	text := fmt.Sprintf("%s.\n\nUsage:\n  render %s\n", cmd.summary, strings.TrimSpace(cmd.name+" "+cmd.args))
	if cmd.about != "" {
		text += cmd.about + "\n"
	}
	text += "\nExamples:" + cmd.examples + "\n"
	if flags.HasFlags() {
		text += "\nFlags:\n" + flags.FlagUsagesWrapped(110)
	}
	return text
}

func overview() string {
	text := "render turns Workloads and other manifests into ordered, hashed manifests for Argo CD, Flux or the CVO.\n" +
		"It never applies anything.\n\nCommands:\n"
	for _, cmd := range commands() {
		text += fmt.Sprintf("  %-9s%s\n", cmd.name, cmd.summary)
	}
	return text + `
With no command, it is a KRM function: a ResourceList on stdin and stdout.
Exit 0 is success, 1 is a finding of check or diff, and 2 is bad input or usage.

Examples:
  render init && render build overlays/prod
  render build --help
`
}
