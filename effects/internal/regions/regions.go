// Package regions tells the tests in a source file from the rest. CUE describes the language.
package regions

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/machine/machine/effects/glob"
)

// A Language says where files of one kind keep their tests.
type Language struct {
	Files    []string `json:"files"`
	Opens    Pattern  `json:"opens"`
	Members  Pattern  `json:"members"`
	Texts    Pattern  `json:"texts"`
	Comments Pattern  `json:"comments"`
	Links    Pattern  `json:"links"`
	Examples Pattern  `json:"examples"`
}

// A Pattern is a regular expression, which is compiled only when a file needs it.
type Pattern string

// For gives the language of a file, or nil.
func For(languages []Language, file string) *Language {
	for i, l := range languages {
		if glob.Covers(l.Files, file) {
			return &languages[i]
		}
	}
	return nil
}

// A File is source text, taken apart.
type File struct {
	text     string
	code     string // the text with comments as spaces, and literals as quotation marks
	regions  []region
	links    []string
	examples []string // tests in comments, without white space
}

type region struct {
	start, end int
	nested     bool
}

// Split finds the test regions. Each runs from an opening to the end of the item that follows it.
func (l *Language) Split(text string) (File, error) {
	var res [5]*regexp.Regexp
	for i, expr := range []Pattern{
		"(" + never(l.Comments) + ")|" + never(l.Texts), never(l.Opens), never(l.Links), never(l.Examples), "^" + never(l.Members),
	} {
		var err error
		if res[i], err = regexp.Compile(string(expr)); err != nil {
			return File{}, fmt.Errorf("read the patterns for inline tests: %w", err)
		}
	}
	code := []byte(text)
	for _, at := range res[0].FindAllStringSubmatchIndex(text, -1) {
		for i := at[0]; i < at[1]; i++ {
			if at[2] < 0 {
				code[i] = '"'
			} else if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	f := File{text: text, code: string(code)}
	depth, from := 0, 0
	for _, at := range res[1].FindAllIndex(code, -1) {
		if at[0] < from {
			continue
		}
		depth += strings.Count(f.code[from:at[0]], "{") - strings.Count(f.code[from:at[0]], "}")
		from = itemEnd(f.code, at[1], res[4].Match(code[at[1]:]))
		f.regions = append(f.regions, region{at[0], from, depth > 0})
	}
	f.links = res[2].FindAllString(f.outside(f.code), -1)
	for _, example := range res[3].FindAllString(f.outside(text), -1) {
		f.examples = append(f.examples, strings.Join(strings.Fields(example), ""))
	}
	return f, nil
}

// Text is the whole file.
func (f File) Text() string { return f.text }

func never(p Pattern) Pattern {
	if p == "" {
		return `[^\s\S]`
	}
	return "(?:" + p + ")"
}

// itemEnd finds the semicolon or closing brace that ends what starts at from.
// So does a comma at the end of a line, for a member of a list.
func itemEnd(code string, from int, member bool) int {
	depth := 0
	for i := from; i < len(code); i++ {
		switch code[i] {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			if depth--; depth < 0 {
				return i
			} else if depth == 0 && code[i] == '}' && !strings.HasPrefix(code[i+1:], ";") {
				return i + 1
			}
		case ',':
			if member && depth == 0 && strings.HasPrefix(strings.TrimLeft(code[i+1:], " \t\r"), "\n") {
				return i + 1
			}
		case ';':
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(code)
}

// outside gives the text, or the code, without the regions.
func (f File) outside(whole string) string {
	var rest strings.Builder
	from := 0
	for _, r := range f.regions {
		rest.WriteString(whole[from:r.start])
		from = r.end
	}
	return rest.String() + whole[from:]
}

// dense drops what a formatter may change: comments, white space outside literals, and a last comma.
func dense(text, code string) string {
	var kept []byte
	comma := false
	for i := range len(code) {
		if code[i] < unicode.MaxASCII && unicode.IsSpace(rune(code[i])) {
			continue
		}
		if comma && strings.IndexByte(")]}", code[i]) >= 0 {
			kept = kept[:len(kept)-1]
		}
		if comma = code[i] == ','; text[i] != '\r' {
			kept = append(kept, text[i])
		}
	}
	return string(kept)
}

// Tests gives the regions, without what a formatter may change.
func (f File) Tests() (tests []string) {
	for _, r := range f.regions {
		tests = append(tests, dense(f.text[r.start:r.end], f.code[r.start:r.end]))
	}
	return slices.Sorted(slices.Values(tests))
}

// SameTests reports whether two versions have the same tests.
func (f File) SameTests(old File) bool { return slices.Equal(f.Tests(), old.Tests()) }

// SameExamples is SameTests for the tests in comments.
func (f File) SameExamples(old File) bool { return slices.Equal(f.examples, old.examples) }

// KeepsExamples reports whether f has every example that then has and first lacked.
func (f File) KeepsExamples(then, first File) bool {
	return !slices.ContainsFunc(then.examples, func(example string) bool {
		return !slices.Contains(first.examples, example) && !slices.Contains(f.examples, example)
	})
}

// NewLinks lists the declarations of other files that old lacks. New tests in a new file need one.
func (f File) NewLinks(old File) []string {
	return slices.DeleteFunc(slices.Clone(f.links), func(link string) bool { return slices.Contains(old.links, link) })
}

// SameRest reports whether all but the tests, and new links, is as in old.
func (f File) SameRest(old File) bool {
	text, code := f.outside(f.text), f.outside(f.code)
	for _, link := range f.NewLinks(old) {
		code = strings.Replace(code, link, strings.Repeat(" ", len(link)), 1)
	}
	return dense(text, code) == dense(old.outside(old.text), old.outside(old.code))
}

// TestsOn gives old, with the tests and the new links of f.
func (f File) TestsOn(old File) string {
	if f.SameRest(old) {
		return f.text
	}
	var out strings.Builder
	nested := func(file File) []region {
		return slices.DeleteFunc(slices.Clone(file.regions), func(r region) bool { return !r.nested })
	}
	// A region inside another item has a place only where old has one to match.
	inner, from := nested(f), 0
	matched := len(inner) == len(nested(old))
	for _, r := range old.regions {
		out.WriteString(old.text[from:r.start])
		if from = r.end; r.nested && matched {
			out.WriteString(f.text[inner[0].start:inner[0].end])
			inner = inner[1:]
		} else if r.nested {
			from = r.start
		}
	}
	out.WriteString(old.text[from:])
	for _, link := range f.NewLinks(old) {
		out.WriteString("\n" + link + "\n")
	}
	for _, r := range f.regions {
		if !r.nested {
			out.WriteString("\n" + f.text[r.start:r.end] + "\n")
		}
	}
	return out.String()
}
