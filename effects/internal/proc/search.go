package proc

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"sync"
)

const (
	maxLine  = 64 << 10 // a longer line is searched in pieces
	maxNames = 1000
)

var colourCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~])?`)
})

// Plain returns b without terminal escapes, and with CRLF as LF.
func Plain(b []byte) []byte {
	if bytes.IndexByte(b, 0x1b) >= 0 {
		b = colourCode().ReplaceAll(b, nil)
	}
	if bytes.IndexByte(b, '\r') >= 0 {
		b = bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n"))
	}
	return b
}

// A Search looks through a stream of any length in bounded memory.
// Its results are complete after Close.
type Search struct {
	Found     bool            // the text appeared
	Matched   map[string]bool // for each list of patterns, whether a line matched
	MoreNames bool            // there were more names than Names holds
	Sums      map[string]int  // see Tally

	text     []byte
	patterns map[string][]pattern
	namers   []pattern
	tallies  []pattern
	names    map[string]bool
	pending  []byte // an unfinished line
	overlap  []byte // the end of what was searched, where the text may have begun
}

// NewSearch looks for text anywhere, for patterns on each line,
// and collects the first group of each line that one of namers matches.
func NewSearch(text string, patterns map[string][]string, namers []string) (*Search, error) {
	s := &Search{
		Found:    text == "",
		Matched:  map[string]bool{},
		text:     Plain([]byte(text)),
		patterns: map[string][]pattern{},
		names:    map[string]bool{},
	}
	var err error
	for name, list := range patterns {
		s.Matched[name] = false
		if s.patterns[name], err = compile(list); err != nil {
			return nil, err
		}
	}
	if s.namers, err = compile(namers); err != nil {
		return nil, err
	}
	for _, p := range s.namers {
		if p.NumSubexp() == 0 {
			return nil, fmt.Errorf("pattern %q has no group for the name", p)
		}
	}
	return s, nil
}

// Tally has the numbers that the named groups of the patterns match added up in Sums.
func (s *Search) Tally(patterns []string) (err error) {
	s.Sums = map[string]int{}
	s.tallies, err = compile(patterns)
	for i, p := range s.tallies {
		if len(p.literals) > 1 { // a line must count once
			s.tallies[i].literals = []string{""}
		}
	}
	return err
}

func (s *Search) Write(p []byte) (int, error) {
	s.pending = wholeLines(append(s.pending, p...), s.search)
	return len(p), nil
}

// Close searches a last line that has no newline.
func (s *Search) Close() {
	s.search(s.pending)
	s.pending = nil
}

// Names returns the names collected, sorted.
func (s *Search) Names() []string {
	return append([]string{}, slices.Sorted(maps.Keys(s.names))...)
}

func (s *Search) search(lines []byte) {
	lines = Plain(lines)
	if !s.Found {
		s.overlap = append(s.overlap, lines...)
		s.Found = bytes.Contains(s.overlap, s.text)
		s.overlap = append(s.overlap[:0], s.overlap[max(0, len(s.overlap)-len(s.text)):]...)
	}
	for name, list := range s.patterns {
		for _, p := range list {
			if !s.Matched[name] {
				p.candidates(lines, func(line []byte) {
					s.Matched[name] = s.Matched[name] || p.Match(line)
				})
			}
		}
	}
	for _, p := range s.tallies {
		p.candidates(lines, func(line []byte) {
			for i, group := range p.FindSubmatch(line) {
				if name := p.SubexpNames()[i]; name != "" {
					n, _ := strconv.Atoi(string(group)) // An empty group is none.
					s.Sums[name] += n
				}
			}
		})
	}
	for _, p := range s.namers {
		p.candidates(lines, func(line []byte) {
			switch groups := p.FindSubmatch(line); {
			case groups == nil || s.names[string(groups[1])]:
			case len(s.names) < maxNames && len(groups[1]) < 1024:
				s.names[string(groups[1])] = true
			default:
				s.MoreNames = true
			}
		})
	}
}

// A pattern knows some texts of which every match holds one. Those are far quicker to find.
type pattern struct {
	*regexp.Regexp
	literals []string
}

func compile(exprs []string) ([]pattern, error) {
	var list []pattern
	for _, expr := range exprs {
		re, err := regexp.Compile(expr)
		if err != nil {
			return nil, fmt.Errorf("read pattern %q: %w", expr, err)
		}
		tree, _ := syntax.Parse(expr, syntax.Perl)
		list = append(list, pattern{re, literals(tree)})
	}
	return list, nil
}

// literals is at worst the empty text, which every line holds.
func literals(re *syntax.Regexp) []string {
	shortest := func(texts []string) int {
		return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
	}
	best := []string{""}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []string{string(re.Rune)}
		}
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			all = append(all, literals(sub)...)
		}
		if shortest(all) > 0 {
			return all
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			if texts := literals(sub); shortest(texts) > shortest(best) {
				best = texts
			}
		}
	}
	return best
}

// candidates visits the lines that p could match, some perhaps twice.
func (p pattern) candidates(lines []byte, visit func(line []byte)) {
	for _, literal := range p.literals {
		for rest := lines; len(rest) > 0; {
			at := bytes.Index(rest, []byte(literal))
			if at < 0 {
				break
			}
			var line []byte
			line, rest, _ = bytes.Cut(rest[bytes.LastIndexByte(rest[:at], '\n')+1:], []byte("\n"))
			visit(line)
		}
	}
}
