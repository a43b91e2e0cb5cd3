package results

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/machine/machine/effects/internal/proc"
)

const (
	maxName = 1000
	maxLine = 64 << 10 // the rest of a longer line is not read

	maxReport = 256 << 20
	maxTests  = 1_000_000
)

// A Rename makes a name the same from run to run.
type Rename struct {
	Match *regexp.Regexp
	With  string
}

// A Reader gathers the results of one run, from its output and its reports.
type Reader struct {
	Root    string // the checkout, which is left out of names
	Renames []Rename

	// Problem says why the results are not whole, or is "".
	Problem string
	tests   List
}

// List gives all that has been read.
func (r *Reader) List() List { return r.tests.sorted() }

func (r *Reader) add(place, name string, status Status) {
	if len(r.tests) == maxTests {
		r.Fault("the run", fmt.Sprintf("names more than the limit of %d tests", maxTests))
		return
	}
	if place == "" && name == "" {
		place = "(unnamed)"
	}
	r.tests = append(r.tests, newTest(r.normal(place), r.normal(name), status))
}

// Fault notes that source cannot be trusted. The first fault stands.
func (r *Reader) Fault(source, why string) {
	if r.Problem == "" {
		r.Problem = printable(source + " " + why)
	}
}

func (r *Reader) normal(name string) string {
	if r.Root != "" && strings.Contains(name, r.Root) {
		name = strings.ReplaceAll(strings.ReplaceAll(name, r.Root+"/", ""), r.Root, ".")
	}
	for _, rename := range r.Renames {
		if prefix, _ := rename.Match.LiteralPrefix(); strings.Contains(name, prefix) {
			name = rename.Match.ReplaceAllLiteralString(name, rename.With)
		}
	}
	if name = printable(name); len(name) > maxName {
		name = fmt.Sprintf("%s…%.4x", strings.ToValidUTF8(name[:maxName], ""), sha256.Sum256([]byte(name)))
	}
	return name
}

// printable escapes what could break a line, or steer a terminal.
func printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }) {
		return text
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// A format reads a runner's output line by line. Lines of other formats mean nothing to it.
type format interface {
	line(text string)
	end()
}

// A Stream reads output of any length, in every format that comes as lines.
type Stream struct {
	formats []format
	pending []byte // an unfinished line
}

// Stream starts to read some output. Problems call it source.
func (r *Reader) Stream(source string) *Stream {
	from := origin{r, source}
	return &Stream{formats: []format{
		&goText{origin: from}, &goJSON{origin: from}, &libtest{origin: from}, &tap{origin: from}, &unittest{origin: from},
	}}
}

// An origin is where a format's lines come from, and where its results go.
type origin struct {
	*Reader
	source string
}

func (o origin) cutShort(place string) {
	o.add(place, "", Broken)
	o.Fault(o.source, "is cut short")
}

func (s *Stream) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		s.read(append(s.pending, p[:end]...))
		s.pending = s.pending[:0]
	}
	rest := p[end:]
	s.pending = append(s.pending, rest[:min(len(rest), max(0, maxLine-len(s.pending)))]...)
	return len(p), nil
}

// Close reads a last line that has no newline, and settles what is open.
func (s *Stream) Close() {
	s.read(s.pending)
	for _, f := range s.formats {
		f.end()
	}
}

// read gives out pieces of one string, so a format clones what it keeps.
func (s *Stream) read(lines []byte) {
	for line := range strings.Lines(string(proc.Plain(lines))) {
		if line = strings.TrimRight(line, "\r\n"); len(line) > 1 {
			for _, f := range s.formats {
				f.line(line)
			}
		}
	}
}

// A result is a test whose place is not known yet.
type result struct {
	name   string
	status Status
}
