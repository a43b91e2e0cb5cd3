package source

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Each file is stored, and hashed, as this line and then its text.
const fileHeader = "%q %q %t %d\n"

func (s Source) write(w io.Writer) {
	buffered := bufio.NewWriter(w) // a hash takes no string, and would get a copy of each
	for _, f := range s.Files {
		fmt.Fprintf(buffered, fileHeader, f.Name, f.Package, f.Policy, len(f.Text))
		buffered.WriteString(f.Text)
	}
	buffered.Flush()
}

// Hash identifies the source by its content.
func (s Source) Hash() string {
	h := sha256.New()
	s.write(h)
	return fmt.Sprintf("%x", h.Sum(nil))
}

// Encode gives the bytes that Hash is of. Unlike JSON, they take no time to read back.
func (s Source) Encode() []byte {
	var b bytes.Buffer
	s.write(&b)
	return b.Bytes()
}

// Decode is the inverse of [Source.Encode].
func Decode(encoded string) (Source, error) {
	var s Source
	for encoded != "" {
		var f File
		var size int
		header, rest, _ := strings.Cut(encoded, "\n")
		if _, err := fmt.Sscanf(header, fileHeader, &f.Name, &f.Package, &f.Policy, &size); err != nil || size < 0 || size > len(rest) {
			return Source{}, errors.New("not an encoded source")
		}
		f.Text, encoded = rest[:size], rest[size:]
		s.Files = append(s.Files, f)
	}
	return s, nil
}
