package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// Of a record, only the packs grow with the trees. So they are streamed, and encoding/json is left the rest.

const (
	bufferSize = 64 << 10
	maxRest    = 256 << 20
)

// Write writes what [Export] gives as indented JSON, with no tree in memory. The Record that it returns has no Packs.
// If the run or one of its trees is missing, it writes nothing.
func Write(ctx context.Context, r *machine.Runtime, run string, w io.Writer) (*Record, error) {
	rec, packs, err := gather(ctx, r, run)
	if err != nil {
		return nil, err
	}
	return rec, encode(ctx, w, rec, packs)
}

func encode(ctx context.Context, w io.Writer, rec *Record, packs []pack) error {
	text, err := json.MarshalIndent(rec, "", "\t")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, bufferSize) // it keeps the first error for Flush
	out.Write(bytes.TrimSuffix(text, []byte("\n}")))
	lead := ",\n\t\"packs\": [\n\t\t\""
	for _, p := range packs {
		out.WriteString(lead)
		encoder := base64.NewEncoder(base64.StdEncoding, out)
		err := p.write(ctx, encoder)
		// If writing failed, git's error only follows from that.
		if err := cmp.Or(encoder.Close(), err); err != nil {
			return err
		}
		lead = "\",\n\t\t\""
	}
	if len(packs) > 0 {
		out.WriteString("\"\n\t]")
	}
	out.WriteString("\n}\n")
	return out.Flush()
}

// CheckFrom is [Read] and then [Check], with the trees in a temporary folder instead of in memory.
// It returns the record, without Packs, whenever that could be read.
func CheckFrom(ctx context.Context, in io.Reader, opts Options) (*Record, *Report, error) {
	dir, err := os.MkdirTemp("", "machine-record-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	rec, err := readFrom(ctx, in, dir)
	if err != nil {
		return nil, nil, err
	}
	report, err := Check(ctx, rec, opts)
	rec.packFiles = nil
	return rec, report, err
}

// readFrom is Read, and keeps the packs as files in dir.
func readFrom(ctx context.Context, in io.Reader, dir string) (*Record, error) {
	s := &splitter{in: bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(encoding.UTF8Validator)), bufferSize), dir: dir}
	if err := s.split(ctx); err != nil {
		return nil, err
	}
	if errors.Is(s.ended, encoding.ErrInvalidUTF8) {
		return nil, notWhole(errors.New("the text is not UTF-8 or UTF-16; save it as UTF-8"))
	} else if s.ended != io.EOF {
		return nil, &machine.Error{Code: machine.Invalid, Message: s.ended.Error()}
	}
	rec, err := Read(s.rest)
	if err != nil {
		return nil, err
	} else if s.damage != nil {
		return nil, notWhole(s.damage)
	}
	rec.Packs, rec.packFiles = slices.DeleteFunc(rec.Packs, func(pack []byte) bool { return pack == nil }), s.files
	return rec, nil
}

// A splitter takes the packs out of a record, however its JSON is laid out. It leaves judging the rest to Read.
type splitter struct {
	in  *bufio.Reader
	dir string

	rest   []byte   // the record, with null for each pack
	files  []string // in dir, one for each pack
	damage error    // of a pack that is not base64
	ended  error    // why there is no more input
}

// split reads all of the input. Its error is no fault of the record's.
func (s *splitter) split(ctx context.Context) error {
	depth, inPacks := 0, false
	for s.ended == nil {
		if len(s.rest) > maxRest {
			s.ended = fmt.Errorf("the record is larger than the limit of %d MiB, besides its trees", maxRest>>20)
			break
		}
		var c byte
		switch c, s.ended = s.in.ReadByte(); {
		case s.ended != nil:
		case c == '"' && depth == 2 && inPacks:
			if err := s.savePack(ctx); err != nil {
				return err
			}
			s.rest = append(s.rest, "null"...)
		case c == '"':
			if text := s.copyString(); depth == 1 {
				inPacks = strings.EqualFold(data.Text(text), "packs") // as encoding/json matches keys
			}
		default:
			if s.rest = append(s.rest, c); c == '{' || c == '[' {
				depth++
			} else if c == '}' || c == ']' {
				depth--
			}
		}
	}
	return nil
}

// copyString adds the string that has just been opened to rest, and returns it with its quotes.
func (s *splitter) copyString() []byte {
	start := len(s.rest)
	s.rest = append(s.rest, '"')
	for part := s.stringPart(); part != nil && len(s.rest) <= maxRest; part = s.stringPart() {
		s.rest = append(s.rest, part...)
	}
	s.rest = append(s.rest, '"')
	return s.rest[start:]
}

// savePack decodes the string that has just been opened into a file.
func (s *splitter) savePack(ctx context.Context) error {
	file, err := os.CreateTemp(s.dir, "pack-")
	if err != nil {
		return err
	}
	defer file.Close()
	s.files = append(s.files, file.Name())
	out := bufio.NewWriterSize(file, bufferSize)
	var text, decoded []byte
	for more := true; more; {
		part := s.stringPart()
		if more = part != nil; more && part[0] == '\\' {
			part = []byte(strings.Trim(data.Text([]byte(`"`+string(part)+`"`)), "\r\n"))
		}
		text = append(text, part...)
		n := len(text)
		if more {
			n -= n % 4 // base64 comes in fours
		}
		if decoded, err = base64.StdEncoding.AppendDecode(decoded[:0], text[:n]); err != nil {
			s.damage = errors.New("a pack is not base64")
		}
		text = append(text[:0], text[n:]...)
		if _, err := out.Write(decoded); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return cmp.Or(out.Flush(), file.Close())
}

// stringPart reads on in a string: one escape, or some text with none. It gives nil at the end of the string or of the input.
func (s *splitter) stringPart() []byte {
	if _, s.ended = s.in.Peek(1); s.ended != nil {
		return nil
	}
	part, _ := s.in.Peek(s.in.Buffered())
	switch n := bytes.IndexAny(part, `"\`); {
	case n > 0:
		part = part[:n]
	case part[0] == '"':
		s.in.Discard(1)
		return nil
	case n == 0:
		if part, s.ended = s.in.Peek(len(`\/`)); string(part) == `\u` {
			part, s.ended = s.in.Peek(len(`\u002b`))
		}
	}
	s.in.Discard(len(part))
	return part
}
