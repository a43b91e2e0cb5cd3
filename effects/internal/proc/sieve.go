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
	s.pending = append(s.pending, p...)
	end := bytes.LastIndexByte(s.pending, '\n') + 1
	if len(s.pending)-end > maxLine {
		end = len(s.pending)
	}
	s.pass(s.pending[:end])
	s.pending = append(s.pending[:0], s.pending[end:]...)
	return len(p), nil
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
