package diag

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that word is most likely a slip for, or "" if none is close.
func Nearest(word string, names []string) string {
	word = strings.ToLower(word)
	best := ""
	limit := max(2, len(word)/3) + 1
	for _, name := range names {
		if len(word) > len(name)+limit {
			continue
		}
		if d := levenshtein.ComputeDistance(word, strings.ToLower(name)); d < limit {
			best = name
			limit = d
		}
	}
	return best
}

// Choices lists names for a message that says what exists.
func Choices(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
