package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/record"
)

// Paths gives the paths that one entry of a list names, without its label and remarks.
// Words that could be either a path with spaces or a remark are an error.
func Paths(entry string) ([]string, error) {
	rest := Unbold(record.Uncomment(strings.TrimSpace(entry)))
	if label, after, ok := strings.Cut(rest+" ", ": "); ok && isLabel(label) {
		rest = strings.TrimSpace(after)
	}
	if slices.Contains([]string{"", "none", "nothing", "n/a", "-", "–", "—"}, strings.ToLower(strings.Trim(rest, "()._"))) {
		return nil, nil
	}
	var paths []string
	for {
		name, after, quoted := cutPath(rest)
		if name == "" {
			return nil, fmt.Errorf("%q names no path", entry)
		}
		paths = append(paths, name)
		if after = strings.TrimSpace(after); strings.HasPrefix(after, "(") {
			_, after, _ = strings.Cut(after, ")")
		}
		var more bool
		if rest, more = cutAny(after, ",", ";", "->", "=>", "→", "and "); more && rest != "" {
			continue
		}
		if _, remark := cutAny(rest, ":", "(", "- ", "-- ", "–", "—"); rest != "" && !remark && !quoted {
			return nil, fmt.Errorf("cannot tell the path in %q: put it in backticks", entry)
		}
		return paths, nil
	}
}

func isLabel(word string) bool {
	return slices.Contains([]string{
		"add", "change", "create", "delete", "dir", "edit", "file", "files", "glob", "modified",
		"modify", "new", "path", "remove", "rename", "source", "test", "tests", "update",
	}, strings.ToLower(word))
}

// cutPath splits a quoted or linked path, or the first word, from the start of s.
func cutPath(s string) (name, rest string, quoted bool) {
	if s != "" && strings.Contains("`\"'", s[:1]) {
		name, rest, quoted = strings.Cut(s[1:], s[:1])
	}
	if label, target, link := strings.Cut(s, "]("); link && s[0] == '[' && !strings.Contains(label, " ") {
		name = strings.Trim(label[1:], "`")
		_, rest, quoted = strings.Cut(target, ")")
	}
	if !quoted {
		name, rest = s, ""
		braces := 0 // a comma within them belongs to the glob
		for i, r := range s {
			if r == '{' {
				braces++
			} else if r == '}' {
				braces--
			} else if strings.ContainsRune(" \t\u00a0:;", r) || r == ',' && braces == 0 {
				name, rest = s[:i], s[i:]
				break
			}
		}
		name = strings.NewReplacer(`\_`, "_", `\*`, "*", `\[`, "[", `\]`, "]").Replace(name)
	}
	name, _, _ = strings.Cut(name, ":") // a symbol or a line number
	return strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), rest, quoted
}

func cutAny(s string, prefixes ...string) (rest string, found bool) {
	s = strings.TrimSpace(s)
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(s, prefix); ok {
			return strings.TrimSpace(rest), true
		}
	}
	return s, false
}
