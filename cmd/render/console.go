package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"render.gitops.dev/render/internal/diag"
)

// console is the process's three streams.
type console struct{ stdin, stdout, stderr *os.File }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func (c console) color() bool {
	return isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// progress returns what draws the progress line, or nil where nobody watches.
func (c console) progress() func(done, total int) {
	if !isTerminal(c.stderr) {
		return nil
	}
	return func(done, total int) {
		line := fmt.Sprintf("rendered %d of %d", done, total)
		if done == total {
			line = fmt.Sprintf("%*s\r", len(line), "")
		}
		c.say("\r" + line)
	}
}

// say writes to stderr, where a failure has nowhere to be reported.
func (c console) say(text string) { _, _ = io.WriteString(c.stderr, text) }

// finish prints an outcome and returns its exit code.
func (c console) finish(o outcome) int {
	if !o.problems.Failed() && o.stdout != "" {
		_, err := io.WriteString(c.stdout, o.stdout)
		o.problems = append(o.problems, diag.FileError("stdout", err)...)
	}
	if len(o.problems) > 0 {
		c.say(o.problems.Error() + "\n")
	}
	switch {
	case o.problems.Failed():
		return exitBadInput
	case o.finding != "":
		c.say(o.finding + "\n")
		return exitFinding
	}
	return exitOK
}
