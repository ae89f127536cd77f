package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/par"
)

// Limits on one input. docs/limits.md states them.
const (
	MaxBytes = 64 << 20
	// MaxDepth is the deepest nesting; the largest real CRDs reach about 40.
	MaxDepth = 200
	// maxMarks bounds the lines, commas and brackets of a document, and so the parser's memory, before it starts.
	maxMarks      = 1_000_000
	maxValues     = 4_000_000
	maxAliasBytes = 16 << 20
)

// Parser reads YAML and JSON. The zero value is ready to use.
type Parser struct {
	// Seen, if set, lets documents with the same text share one parse. Their nodes must then not be changed.
	Seen *sync.Map
}

// budget is what the documents of one input have used so far.
type budget struct{ values, aliasBytes atomic.Int64 }

// Chunk is the text of one document and the number of lines before it.
type Chunk struct {
	Text []byte
	Line int
}

type parsed struct {
	docs     []*Node
	problems diag.List
}

// Parse reads data with the zero Parser.
func Parse(data []byte) ([]*Node, diag.List) { return Parser{}.Parse(data) }

// UTF8 returns data as UTF-8 with no byte order mark.
func UTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Parse returns the documents of data that are neither empty nor broken, and a problem for each broken one.
func (p Parser) Parse(data []byte) ([]*Node, diag.List) {
	if len(data) > MaxBytes {
		return nil, diag.From(errTooLarge)
	}
	data, err := UTF8(data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, diag.Errorf("", "not UTF-8 text, nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	if line := conflictLine(data); line > 0 {
		return nil, diag.List{{Line: line, Message: "merge conflict marker; finish the merge"}}
	}
	var all parsed
	used := new(budget)
	for _, part := range par.Map(Split(data), func(c Chunk) parsed { return p.parseOnce(c, used) }) {
		all.docs, all.problems = append(all.docs, part.docs...), append(all.problems, part.problems...)
	}
	if err := used.check(); err != nil {
		return nil, diag.From(err)
	}
	return all.docs, all.problems
}

func (b *budget) check() error {
	switch {
	case b.aliasBytes.Load() > maxAliasBytes:
		return fmt.Errorf("aliases expand to more than the limit of %d MiB", maxAliasBytes>>20)
	case b.values.Load() > maxValues:
		return fmt.Errorf("more than the limit of %d values; split it", maxValues)
	}
	return nil
}

func conflictLine(data []byte) int {
	for _, marker := range []string{"\n<<<<<<< ", "\n>>>>>>> "} {
		if bytes.HasPrefix(data, []byte(marker[1:])) {
			return 1
		}
		if i := bytes.Index(data, []byte(marker)); i >= 0 {
			return bytes.Count(data[:i], []byte("\n")) + 2
		}
	}
	return 0
}

// Split cuts data before each document marker, so that documents parse in parallel and fail apart.
func Split(data []byte) []Chunk {
	var chunks []Chunk
	start, startLine, offset, line, directive := 0, 0, 0, 0, false
	for text := range bytes.Lines(data) {
		if rest, ok := bytes.CutPrefix(text, []byte("---")); ok && (len(rest) == 0 || rest[0] <= ' ') {
			if !directive && offset > start {
				chunks = append(chunks, Chunk{data[start:offset], startLine})
				start, startLine = offset, line
			}
			directive = false
		}
		directive = directive || text[0] == '%'
		offset, line = offset+len(text), line+1
	}
	return append(chunks, Chunk{data[start:], startLine})
}

func (p Parser) parseOnce(c Chunk, used *budget) parsed {
	if p.Seen == nil {
		return parseChunk(c, used)
	}
	if docs, ok := p.Seen.Load(string(c.Text)); ok {
		return parsed{docs: docs.([]*Node)}
	}
	result := parseChunk(c, used)
	if result.problems == nil {
		p.Seen.Store(string(c.Text), result.docs)
	}
	return result
}

func parseChunk(c Chunk, used *budget) (result parsed) {
	if used.check() != nil {
		return result
	}
	if len(c.Text) > maxMarks && marks(c.Text) > maxMarks {
		return parsed{problems: diag.List{{Line: c.Line + 1, Message: fmt.Sprintf(
			"a document has more than the limit of %d lines and items; split it", maxMarks)}}}
	}
	roots := readJSON(c.Text)
	if roots == nil {
		var err error
		if roots, err = readYAML(c.Text); err != nil {
			return parsed{problems: diag.List{syntaxProblem(err, c.Line)}}
		}
	}
	for _, root := range roots {
		conv := converter{firstLine: c.Line, used: used}
		if doc := conv.document(root); conv.problems != nil {
			result.problems = append(result.problems, conv.problems...)
		} else if doc.Kind != Null {
			result.docs = append(result.docs, doc)
		}
	}
	return result
}

func marks(text []byte) (count int) {
	for _, mark := range []string{"\n", ",", "[", "{", "- - "} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}

func readYAML(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, doc.Content...)
	}
}

var syntaxLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^line (\d+): `) })

func syntaxProblem(err error, firstLine int) diag.Problem {
	p := diag.Problem{Line: firstLine + 1, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if m := syntaxLine().FindStringSubmatch(p.Message); m != nil {
		line, _ := strconv.Atoi(m[1])
		p.Line, p.Message = firstLine+line, p.Message[len(m[0]):]
	}
	switch {
	case strings.HasPrefix(p.Message, "unknown anchor"):
		// The "anchor" may be a password that starts with *, so it is not repeated.
		p.Message = "an alias in this document names no anchor; quote text that starts with *"
	case strings.Contains(p.Message, "cannot start any token"):
		p.Message += "; indent with spaces, not tabs, and quote text that starts with @, ` or %"
	case strings.Contains(p.Message, "max depth"):
		p.Message = errTooDeep.Error()
	}
	p.Message = "invalid YAML: " + p.Message
	return p
}
