package order

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"render.gitops.dev/render/internal/object"
)

// runLevelName is the pattern by which the CVO reads a file's level and component.
var runLevelName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^0000_(\d+)_([a-zA-Z0-9]+(?:-[a-zA-Z0-9]+)*?)_`)
})

func parse(name string) []string {
	if !strings.HasPrefix(name, "0000_") {
		return nil
	}
	return runLevelName().FindStringSubmatch(name)
}

func levelOf(name string) (int, bool) {
	m := parse(name)
	if m == nil {
		return 0, false
	}
	level, _ := strconv.Atoi(m[1]) // too many digits give the largest int
	return min(level, object.LastLevel), true
}

func componentOf(name string) string {
	if m := parse(name); m != nil {
		return m[2]
	}
	return ""
}

// KeptName returns the name that the objects of an input file keep, or "" where it is no run-level name.
func KeptName(file string) string {
	name := filepath.Base(file)
	if parse(name) == nil {
		return ""
	}
	if ext := filepath.Ext(name); ext != ".yml" {
		return strings.TrimSuffix(name, ext) + ".yaml"
	}
	return name
}

// PayloadName returns the name that oc gives an operator's file in a release, so that its order there is kept.
func PayloadName(operator, file string) string {
	return cmp.Or(KeptName(file), KeptName(fmt.Sprintf("0000_%d_%s_%s", object.DefaultLevel, componentSlug(operator), filepath.Base(file))))
}

// FileName returns 0000_<level>_<component>_<rank>_<kind>[_<name>].yaml.
func FileName(o *object.Object) string {
	if o.OrderedAs != "" {
		return o.OrderedAs
	}
	component, name := componentSlug(o.Component), ""
	if componentSlug(o.Name) != component {
		name = "_" + Slug(o.Name, longestPart)
	}
	return fmt.Sprintf("0000_%02d_%s_%02d_%s%s.yaml", o.Level, component, o.Info.Rank, Slug(o.Kind, longestPart/2), name)
}

// longestPart keeps a whole name under the 255 bytes of a file system.
const longestPart = 90

// Slug returns at most limit characters of [a-z0-9-].
func Slug(s string, limit int) string {
	s = strings.Map(func(r rune) rune {
		if (r >= 'a' && r <= 'z') || (r >= '0' && r <= '9') {
			return r
		}
		return '-'
	}, strings.ToLower(s))
	return s[:min(len(s), limit)]
}

// componentSlug has no dash at an end or beside another, which the CVO's pattern would refuse.
func componentSlug(s string) string {
	words := strings.FieldsFunc(Slug(s, longestPart), func(r rune) bool { return r == '-' })
	return cmp.Or(strings.Join(words, "-"), "unnamed")
}
