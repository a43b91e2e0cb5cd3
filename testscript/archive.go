package testscript

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An archive is a scenario or fixture as an editor or git saved it, and its plain text.
type archive struct {
	path        string
	saved, text []byte
	crlf        bool // its first line ends so; in any other archive, a CR belongs to a file within
}

func readArchive(path string) (a archive, err error) {
	a.path = path
	if a.saved, err = os.ReadFile(path); err != nil {
		return a, err
	}
	a.text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), a.saved)
	first, _, _ := bytes.Cut(a.text, []byte("\n"))
	if a.crlf = bytes.HasSuffix(first, []byte("\r")); a.crlf {
		a.text = bytes.ReplaceAll(a.text, []byte("\r\n"), []byte("\n"))
	}
	return a, err
}

func (a archive) hasCommands() bool {
	for line := range strings.Lines(string(txtar.Parse(a.text).Comment)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

// withPlainFile calls run with a file that holds the plain text, and keeps what run changes in it.
func (a archive) withPlainFile(run func(file string)) error {
	if bytes.Equal(a.saved, a.text) {
		run(a.path)
		return nil
	}
	dir, err := os.MkdirTemp("", "machine-scenario-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, filepath.Base(a.path))
	if err := os.WriteFile(file, a.text, 0o666); err != nil {
		return err
	}
	run(file)
	text, err := os.ReadFile(file)
	if err != nil || bytes.Equal(text, a.text) {
		return err
	}
	if a.crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return os.WriteFile(a.path, text, 0o666)
}

// readScenario refuses a script with nothing in it that could fail.
func readScenario(path string) (archive, error) {
	a, err := readArchive(path)
	if err == nil && !a.hasCommands() {
		err = errors.New("it has no commands; the name of a fixture starts with _")
	}
	return a, err
}
