package report

import (
	"fmt"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/review"
)

// room is under GitHub's limit of 65,536 characters for a comment, by enough for the notes about what was cut.
const room = 64_000

// Markdown is the report for a pull request. Where it is too long, details go first, then reasons; never a verdict.
// Text from a manifest stands only in code spans and fences, where it cannot become markup, a link or a mention.
func (r Report) Markdown() string {
	if len(r.Changes) == 0 {
		return noChanges
	}
	groups := r.groups()
	head := "### " + r.tally() + "\n\n| Verdict | Object | Why |\n|---|---|---|\n"
	rows := make([]string, len(groups))
	left := room - len(head)
	urgent := 0
	// What is grave keeps its reason before anything mild gets a row.
	for ; urgent < len(groups) && groups[urgent].Verdict >= review.Delete; urgent++ {
		full := r.row(groups[urgent], why(groups[urgent]))
		if left-len(full) < room/2 {
			break
		}
		rows[urgent] = full
		left -= len(full)
	}
	leftForRest := left
	for i, g := range groups[urgent:] {
		rows[urgent+i] = r.row(g, "")
		left -= len(rows[urgent+i])
	}
	if left < 0 {
		return head + strings.Join(rows[:urgent], "") + byVerdict(groups[urgent:], leftForRest) + cutNote
	}
	cut := false
	fits := func(extra int) bool {
		cut = cut || extra > left
		if extra <= left {
			left -= extra
			return true
		}
		return false
	}
	for i, g := range groups {
		if full := r.row(g, why(g)); fits(len(full) - len(rows[i])) {
			rows[i] = full
		}
	}
	var folded strings.Builder
	for _, g := range groups {
		if block := r.block(g); fits(len(block)) {
			folded.WriteString(block)
		}
	}
	out := head + strings.Join(rows, "")
	if folded.Len() > 0 {
		out += "\n<details><summary>Details</summary>\n\n" + folded.String() + "</details>\n"
	}
	if cut {
		out += cutNote
	}
	return out
}

const cutNote = "\nSome details were cut to fit a comment. Run `render diff` for them all.\n"

func verdictCell(v review.Verdict) string {
	if v >= review.Recreate {
		return "**" + v.String() + "**"
	}
	return v.String()
}

func (r Report) row(g *group, why string) string {
	object := cell(g.object())
	if where := r.where(g); where != "" {
		object += "<br>in " + cell(where)
	}
	return "| " + verdictCell(g.Verdict) + " | " + object + " | " + why + " |\n"
}

func why(g *group) string {
	var parts []string
	for _, reason := range g.ReasonTexts() {
		parts = append(parts, cell(reason))
	}
	for _, h := range g.Hazards {
		parts = append(parts, "⚠️ "+h.Message)
	}
	return strings.Join(parts, "<br>")
}

func (r Report) block(g *group) string {
	if len(g.Details) == 0 {
		return ""
	}
	var body strings.Builder
	for _, d := range g.Details {
		body.WriteString("# " + diag.Printable(d.Field) + "\n")
		for _, line := range d.Lines {
			body.WriteString(diag.Printable(line) + "\n")
		}
	}
	title := span(g.object())
	fence := ticks(body.String(), 3)
	if where := r.where(g); where != "" {
		title += " in " + span(where)
	}
	return "#### " + title + "\n\n" + fence + "diff\n" + body.String() + fence + "\n\n"
}

// byVerdict is the last resort: a row for each verdict, with as many objects as fit in left, gravest first.
func byVerdict(groups []*group, left int) (out string) {
	for len(groups) > 0 {
		verdict := groups[0].Verdict
		end := slices.IndexFunc(groups, func(g *group) bool { return g.Verdict != verdict })
		if end < 0 {
			end = len(groups)
		}
		var names []string
		for _, g := range groups[:end] {
			name := cell(g.object())
			left -= len(name) + len(", ")
			if left < 0 {
				names = append(names, fmt.Sprintf("%d more", end-len(names)))
				break
			}
			names = append(names, name)
		}
		out = out + "| " + verdictCell(verdict) + " | " + strings.Join(names, ", ") + " | |\n"
		groups = groups[end:]
	}
	return out
}

// ticks returns a run of backticks that is longer than any in s.
func ticks(s string, least int) string {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func span(s string) string {
	fence := ticks(s, 1)
	s = diag.Printable(s)
	if len(fence) > 1 || strings.HasSuffix(s, `\`) {
		s = " " + s + " "
	}
	return fence + s + fence
}

// cell is a span for a table, where a bar ends the cell even inside code.
// Parsers disagree about a backslash before an escaped bar, so a space parts the two.
func cell(s string) string { return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(span(s)) }
