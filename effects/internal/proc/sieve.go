package proc

import (
	"bytes"
	"io"
	"slices"
)

// A Sieve passes a stream on without the lines that start, after their indentation, with one of Drop.
type Sieve struct {
	To   io.Writer
	Drop []string

	pending []byte // an unfinished line
}

func (s *Sieve) Write(p []byte) (int, error) {
	if len(s.Drop) == 0 {
		return s.To.Write(p)
	}
	s.pending = wholeLines(append(s.pending, p...), s.pass)
	return len(p), nil
}

// wholeLines gives use the finished lines of text, or all of one that is too long, and returns the rest.
func wholeLines(text []byte, use func([]byte)) []byte {
	end := bytes.LastIndexByte(text, '\n') + 1
	if len(text)-end > maxLine {
		end = len(text)
	}
	use(text[:end])
	return append(text[:0], text[end:]...)
}

// Close passes on a last line that has no newline.
func (s *Sieve) Close() { s.pass(s.pending) }

func (s *Sieve) pass(lines []byte) {
	for line := range bytes.Lines(lines) {
		text := bytes.TrimLeft(line, " ")
		if !slices.ContainsFunc(s.Drop, func(start string) bool { return len(text) >= len(start) && string(text[:len(start)]) == start }) {
			s.To.Write(line)
		}
	}
}
