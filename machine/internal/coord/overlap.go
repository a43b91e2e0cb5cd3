package coord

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

// spansFolders reports whether a segment may match a slash, or was cut from a pattern at one.
func spansFolders(segment string) bool {
	if strings.Contains(segment, "**") || strings.Contains(segment, "{") && strings.Count(segment, "*") > 1 || !doublestar.ValidatePattern(segment) {
		return true
	}
	for start, c := range segment {
		for end := start; c == '[' && end < len(segment); end++ {
			if segment[end] == ']' && doublestar.MatchUnvalidated(segment[start:end+1], "/") {
				return true // a class such as [^a]
			}
		}
	}
	return false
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
