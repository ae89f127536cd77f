package report

import (
	"fmt"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/review"
)

// ANSI styles.
const (
	boldRed = "1;31"
	red     = "31"
	green   = "32"
	yellow  = "33"
	cyan    = "36"
	faint   = "2"
)

var verdictStyles = map[review.Verdict]string{
	review.DataLoss: boldRed, review.Rejected: boldRed, review.Recreate: red, review.Delete: red,
	review.Rollout: yellow, review.Update: cyan, review.Create: green,
}

// Text is the report for a terminal.
func (r Report) Text(color bool) string {
	if len(r.Changes) == 0 {
		return noChanges
	}
	paint := func(style, s string) string {
		s = diag.Printable(s)
		if !color || style == "" {
			return s
		}
		return "\x1b[" + style + "m" + s + "\x1b[0m"
	}
	var out strings.Builder
	for _, g := range r.groups() {
		out.WriteString(paint("", g.object()))
		if where := r.where(g); where != "" {
			out.WriteString(paint(faint, " ("+where+")"))
		}
		fmt.Fprintf(&out, "\n  %s: %s\n", paint(verdictStyles[g.Verdict], g.Verdict.String()),
			paint("", strings.Join(g.ReasonTexts(), "; ")))
		for _, h := range g.Hazards {
			fmt.Fprintf(&out, "  %s: %s\n", paint(yellow, "hazard"), h.Message)
		}
		for _, d := range g.Details {
			fmt.Fprintf(&out, "    %s\n", paint(faint, d.Field))
			for _, line := range d.Lines {
				fmt.Fprintf(&out, "      %s\n", paint(map[byte]string{'-': red, '+': green, '@': faint}[line[0]], line))
			}
		}
		out.WriteString("\n")
	}
	return out.String() + r.tally() + "\n"
}
