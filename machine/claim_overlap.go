package machine

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const globChars = `*?[]{}\`

// overlap reports whether two paths or globs may name one file. A folder
// holds all that is under it, and in doubt the answer is yes.
func overlap(a, b string) bool {
	as, bs := segments(a), segments(b)
	for i := range min(len(as), len(bs)) {
		if spansFolders(as[i]) || spansFolders(bs[i]) {
			return true
		}
		if !segmentsMeet(as[i], bs[i]) {
			return false
		}
	}
	return true
}

func segments(p string) []string {
	return strings.FieldsFunc(path.Clean("/"+p), func(c rune) bool { return c == '/' })
}

func spansFolders(segment string) bool {
	return segment == "**" || strings.Count(segment, "{") != strings.Count(segment, "}")
}

func segmentsMeet(a, b string) bool {
	if !strings.ContainsAny(a, globChars) {
		a, b = b, a
	}
	if !strings.ContainsAny(b, globChars) {
		matches, err := doublestar.Match(a, b)
		return a == b || matches || err != nil
	}
	head := func(s string) string { return s[:strings.IndexAny(s, globChars)] }
	tail := func(s string) string { return s[strings.LastIndexAny(s, globChars)+1:] }
	return (strings.HasPrefix(head(a), head(b)) || strings.HasPrefix(head(b), head(a))) &&
		(strings.HasSuffix(tail(a), tail(b)) || strings.HasSuffix(tail(b), tail(a)))
}
