package record

import (
	"encoding/json"
	"strings"
	"unicode"
)

type line struct {
	n      int // from 1
	indent int
	text   string // without white space at either end
	raw    string // with its indentation
}

func split(text string, first int) []line {
	var lines []line
	for raw := range strings.Lines(text) {
		raw = strings.TrimRightFunc(raw, unicode.IsSpace)
		l := line{n: first + len(lines), raw: raw, text: strings.TrimLeftFunc(raw, unicode.IsSpace)}
		for _, r := range raw[:len(raw)-len(l.text)] {
			if l.indent++; r == '\t' {
				l.indent += 3
			}
		}
		lines = append(lines, l)
	}
	return lines
}

// idle reports whether l is blank or a comment.
func (l line) idle() bool { return l.text == "" || l.text[0] == '#' }

func skipIdle(lines []line) []line {
	for len(lines) > 0 && lines[0].idle() {
		lines = lines[1:]
	}
	return lines
}

// cutKey splits "key: rest". The key is one word or a quoted string.
func cutKey(s string) (key, rest string, ok bool) {
	if key, rest, ok = cutQuoted(s); !ok {
		end := strings.IndexFunc(s, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
		})
		if end <= 0 || s[0] == '-' {
			return "", "", false
		}
		key, rest = s[:end], s[end:]
	}
	rest, ok = strings.CutPrefix(strings.TrimLeft(rest, " "), ":")
	value := strings.TrimLeftFunc(rest, unicode.IsSpace)
	if !ok || rest != "" && value == rest {
		return "", "", false
	}
	return key, value, true
}

// cutMarker splits a list marker from the start of s.
func cutMarker(s string) (rest string, ok bool) {
	marker := s
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		marker, rest = s[:end], strings.TrimSpace(s[end:])
	}
	switch after := strings.TrimLeft(marker, "0123456789"); after {
	case "-", "*", "+", "•":
		return rest, after == marker
	case ".", ")":
		return rest, after != marker
	}
	return "", false
}

// cutQuoted splits a string in double or single quotes from the start of s.
func cutQuoted(s string) (value, rest string, ok bool) {
	if s == "" || s[0] != '"' && s[0] != '\'' {
		return "", "", false
	}
	for i := 1; i < len(s); i++ {
		switch {
		case s[0] == '"' && s[i] == '\\', s[0] == '\'' && strings.HasPrefix(s[i:], "''"):
			i++
		case s[i] == s[0] && s[0] == '\'':
			return strings.ReplaceAll(s[1:i], "''", "'"), s[i+1:], true
		case s[i] == s[0]:
			if json.Unmarshal([]byte(s[:i+1]), &value) != nil {
				value = s[1:i] // its backslashes are not escapes
			}
			return value, s[i+1:], true
		}
	}
	return "", "", false
}

// Uncomment drops a trailing `# comment`. A # stays if it is quoted, inside a word, or starts a number such as #12.
func Uncomment(s string) string {
	for i := 0; i < len(s); i++ {
		if i > 0 && s[i-1] != ' ' && s[i-1] != '\t' && s[i-1] != '=' {
			continue
		}
		switch c := s[i]; c {
		case '"', '\'', '`':
			i += 1 + strings.IndexByte(s[i+1:], c)
		case '#':
			numbered := i+1 < len(s) && '0' <= s[i+1] && s[i+1] <= '9'
			if !numbered && (i == 0 || s[i-1] != '=') {
				return strings.TrimSpace(s[:i])
			}
		}
	}
	return s
}

// scalar reads a value that is written on one line.
func scalar(s string) Value {
	if value, rest, ok := cutQuoted(s); ok && Uncomment(strings.TrimSpace(rest)) == "" {
		return value
	}
	s = Uncomment(s)
	if len(s) < 2 {
		return s
	}
	switch inner := s[1 : len(s)-1]; s[:1] + s[len(s)-1:] {
	case "``":
		if !strings.Contains(inner, "`") {
			return strings.TrimSpace(inner)
		}
	case "[]", "{}":
		// Shell, such as `[ -f x ]` or `{ a; b; }`, and bracketed prose stay text.
		if strings.ContainsAny(inner, ",:") || !strings.Contains(strings.TrimSpace(inner), " ") || isQuoted(inner) {
			if v, err := FromYAML(s); err == nil && !holdsNull(v) {
				return v
			}
		}
	}
	return s
}

func isQuoted(s string) bool {
	_, rest, ok := cutQuoted(strings.TrimSpace(s))
	return ok && rest == ""
}

func holdsNull(v Value) bool {
	switch v := v.(type) {
	case List:
		for _, item := range v {
			if holdsNull(item) {
				return true
			}
		}
	case Object:
		for _, f := range v {
			if holdsNull(f.Value) {
				return true
			}
		}
	}
	return v == nil
}
