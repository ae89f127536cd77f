package kube

import "strings"

// CutDigest takes a dash and length characters of alphabet off the end of name, and reports whether they were there.
func CutDigest(name string, length int, alphabet string) (stem string, found bool) {
	if cut := len(name) - length - 1; cut > 0 && name[cut] == '-' && strings.Trim(name[cut+1:], alphabet) == "" {
		return name[:cut], true
	}
	return name, false
}
