package record

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/machine/machine/effects/internal/fence"
)

// Format writes obj as lines that Parse reads back the same. Nulls are left out.
func Format(obj Object) string {
	var b strings.Builder
	writeObject(&b, obj, "", "")
	return b.String()
}

// writeObject starts its first line with lead and the others with indent.
func writeObject(b *strings.Builder, obj Object, lead, indent string) {
	for _, f := range obj {
		if f.Value == nil {
			continue
		}
		key := f.Key
		if k, _, ok := cutKey(key + ":"); !ok || k != key {
			key = quote(key)
		}
		b.WriteString(lead + key + ":")
		writeValue(b, f.Value, indent+"  ", false)
		lead = indent
	}
}

// writeValue finishes a line that holds a key or a list marker.
func writeValue(b *strings.Builder, v Value, indent string, item bool) {
	switch v := v.(type) {
	case Object:
		var inner strings.Builder
		if item {
			writeObject(&inner, v, " ", indent)
		} else {
			writeObject(&inner, v, "\n"+indent, indent)
		}
		if inner.Len() == 0 {
			inner.WriteString(" {}\n")
		}
		b.WriteString(inner.String())
	case List:
		empty := true
		for _, element := range v {
			if element == nil {
				continue
			}
			if empty {
				b.WriteString("\n")
			}
			empty = false
			b.WriteString(indent + "-")
			writeValue(b, element, indent+"  ", true)
		}
		if empty {
			b.WriteString(" []\n")
		}
	case string:
		switch {
		case fitsPlain(v, item):
			b.WriteString(" " + v + "\n")
		case fitsBlock(v):
			b.WriteString(" |\n")
			for l := range strings.Lines(v) {
				if l != "\n" {
					b.WriteString(indent)
				}
				b.WriteString(l)
			}
		default:
			b.WriteString(" " + quote(v) + "\n")
		}
	default:
		fmt.Fprintf(b, " %v\n", v)
	}
}

func fitsPlain(s string, item bool) bool {
	_, _, key := cutKey(s)
	_, block := blockText(s, nil)
	return s != "" && printable(s) && s == strings.TrimSpace(s) && !block && !(item && key) && scalar(s) == Value(s)
}

// fitsBlock accepts whole lines, such as a command's output, if none could pass
// for a key, a heading or a fence with a reader that ignores indentation.
func fitsBlock(s string) bool {
	lines := split(s, 1)
	for _, l := range lines {
		_, _, key := cutKey(l.text)
		marks, _ := fence.Cut(l.text)
		if key || marks != "" || strings.HasPrefix(l.text, "#") || l.text == "---" || !printable(strings.ReplaceAll(l.raw, "\t", " ")) {
			return false
		}
	}
	return len(lines) > 0 && lines[len(lines)-1].text != "" && dedent(lines)+"\n" == s
}

func printable(s string) bool { return !strings.ContainsFunc(s, needsEscape) }

func needsEscape(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\ufeff'
}

// quote writes s as a JSON string on one line.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case needsEscape(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}
