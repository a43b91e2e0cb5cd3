package results

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// ReadFile reads a report in any format. Problems call it name.
func (r *Reader) ReadFile(path, name string) {
	file, err := os.Open(path)
	if err != nil {
		r.Fault("the report "+name, "cannot be read: "+errors.Unwrap(err).Error())
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxReport {
		r.Fault("the report "+name, fmt.Sprintf("is larger than the limit of %d MiB", maxReport>>20))
		return
	}
	r.Read(file, name)
}

// Read reads a report. Its name says whether it must be one: a log may lie beside the reports.
func (r *Reader) Read(report io.Reader, name string) {
	source := "the report " + name
	text := bufio.NewReaderSize(transform.NewReader(report, unicode.BOMOverride(unicode.UTF8.NewDecoder())), 64<<10)
	start, _ := text.Peek(1024)
	start = bytes.TrimSpace(start)
	firstLine, _, _ := bytes.Cut(start, []byte("\n"))
	var err error
	switch kind := strings.ToLower(filepath.Ext(name)); {
	case kind == ".xml" || bytes.HasPrefix(start, []byte("<?xml")) || bytes.HasPrefix(start, []byte("<testsuite")):
		// Runners copy colour codes into their XML, which forbids them.
		control := runes.Predicate(func(c rune) bool { return c < ' ' && c != '\n' && c != '\t' })
		err = r.readJUnit(transform.NewReader(text, runes.Remove(control)))
	case kind == ".json" && !bytes.Contains(firstLine, []byte(`"Action":`)):
		err = r.readJest(text)
	default:
		before, empty := len(r.tests), bytes.Contains(start, []byte("1..0")) || kind == ".json" && json.Valid(firstLine)
		lines := r.Stream(source)
		_, err = text.WriteTo(lines)
		if lines.Close(); len(r.tests) == before && !empty && slices.Contains([]string{".tap", ".json"}, kind) {
			r.Fault(source, "is cut short, or malformed: it has no test")
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || err != nil && strings.Contains(err.Error(), "unexpected EOF") {
		r.Fault(source, "is cut short")
	} else if err != nil {
		r.Fault(source, "is malformed: "+err.Error())
	}
}
