package regions

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// A Syntax says what the comments are in files of one kind.
type Syntax struct {
	Files      []string `json:"files"`
	Directives Pattern  `json:"directives"`
	Comments   Pattern  `json:"comments"`
	Texts      Pattern  `json:"texts"`
}

// SameCode reports whether two versions differ only in comments, empty lines and the spaces within a line.
func (s Syntax) SameCode(before, after string) (bool, error) {
	tokens, err := regexp.Compile(string(never(s.Directives) + "|(?P<comment>" + never(s.Comments) + ")|" + never(s.Texts)))
	if err != nil {
		return false, fmt.Errorf("read the patterns for comments: %w", err)
	}
	return bare(tokens, before) == bare(tokens, after), nil
}

// bare keeps indentation and the ends of lines, since some languages give them meaning.
func bare(tokens *regexp.Regexp, text string) string {
	var code, kept strings.Builder
	from, comment := 0, 2*tokens.SubexpIndex("comment")
	for _, at := range tokens.FindAllStringSubmatchIndex(text, -1) {
		start, end := at[0], at[1]
		if at[comment] < 0 {
			fmt.Fprintf(&code, "%s\x00%x\x00", text[from:start], text[start:end]) // so that its white space counts
			from = end
			continue
		}
		for i := comment; i < len(at); i += 2 {
			if at[i] >= 0 {
				start, end = at[i], at[i+1]
			}
		}
		gap := " "
		if strings.Contains(text[start:end], "\n") {
			gap = "\n"
		}
		code.WriteString(text[from:start] + gap)
		from = end
	}
	for line := range strings.Lines(code.String() + text[from:]) {
		if rest := strings.TrimLeftFunc(line, unicode.IsSpace); rest != "" {
			kept.WriteString(line[:len(line)-len(rest)] + strings.Join(strings.Fields(rest), " ") + "\n")
		}
	}
	return kept.String()
}
