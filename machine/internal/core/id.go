package core

import (
	"fmt"
	"strings"
)

func idRune(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune("._-", c)
}

// CheckID admits what is safe as a shell word, a file name and part of a git ref.
func CheckID(id string) error {
	if id == "" || len(id) > 100 || strings.ContainsAny(id[:1], "._-") || strings.ContainsFunc(id, func(c rune) bool { return !idRune(c) }) ||
		strings.Contains(id, "..") || strings.HasSuffix(id, ".") || strings.HasSuffix(id, ".lock") {
		return Errorf(Invalid, "use up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit", "%q cannot name a run", id)
	}
	return nil
}

// KeyOf names the intent that an entry first asked for.
func KeyOf(run string, seq int) string { return fmt.Sprintf("%s-%d", run, seq) }
