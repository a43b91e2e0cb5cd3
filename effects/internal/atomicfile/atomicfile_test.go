package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holds checks that path has the given content and is alone in its folder.
func holds(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || len(entries) != 1 {
		t.Errorf("got %q among %v, want %q alone", got, entries, want)
	}
}

func appendLine(c Change, path, line string) error {
	return c.Append(path, []byte(line), func(old []byte) []byte { return append(old, line...) })
}

func TestAppendAfterCrash(t *testing.T) {
	for name, crash := range map[string]func(Change, string) error{
		"at once":       func(Change, string) error { return nil },
		"while staging": func(c Change, path string) error { return c.stage(path, []byte("tick\nti")) },
		"after marking": func(c Change, path string) error { return c.stageAndMark(path, []byte("tick\ntick\n")) },
		"at the end":    func(c Change, path string) error { return appendLine(c, path, "tick\n") },
	} {
		t.Run(name, func(t *testing.T) {
			c, path := Change{"a", t.TempDir()}, filepath.Join(t.TempDir(), "log")
			must(t, os.WriteFile(path, []byte("tick\n"), 0o600))
			must(t, crash(c, path))
			must(t, appendLine(c, path, "tick\n"))
			holds(t, path, "tick\ntick\n")
			if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
				t.Errorf("mode is %v", info.Mode())
			}
		})
	}
}

func TestConcurrentAppendsAllArrive(t *testing.T) {
	marks, path := t.TempDir(), filepath.Join(t.TempDir(), "new", "log")
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			if err := appendLine(Change{fmt.Sprint(i), marks}, path, "tick\n"); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	holds(t, path, strings.Repeat("tick\n", 16))
}

func TestCreateAfterCrash(t *testing.T) {
	data := []byte("claim\n")
	for name, test := range map[string]struct {
		crash func(Change, string) error
		ours  bool
	}{
		"after marking": {func(c Change, path string) error { return c.stageAndMark(path, data) }, true},
		"after linking": {func(c Change, path string) error {
			return errors.Join(c.stageAndMark(path, data), os.Link(c.staged(path), path))
		}, true},
		"at the end": {func(c Change, path string) error { _, err := c.Create(path, data); return err }, true},
		"another wrote the same": {func(c Change, path string) error {
			return errors.Join(c.stageAndMark(path, data), os.WriteFile(path, data, 0o666))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c, path := Change{"a", t.TempDir()}, filepath.Join(t.TempDir(), "claim")
			must(t, test.crash(c, path))
			for range 2 {
				if created, err := c.Create(path, data); err != nil || created != test.ours {
					t.Errorf("got %v, %v; want %v", created, err, test.ours)
				}
			}
			holds(t, path, string(data))
		})
	}
}

func TestMove(t *testing.T) {
	c, other := Change{"a", t.TempDir()}, Change{"b", t.TempDir()}
	from, to := filepath.Join(t.TempDir(), "open"), filepath.Join(t.TempDir(), "final")
	must(t, os.WriteFile(from, []byte("first"), 0o666))
	must(t, errors.Join(c.setMark(), os.Link(from, to))) // a crash half way
	must(t, c.Move(from, to))
	must(t, c.Move(from, to))
	if err := other.Move(from, to); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("moving what is gone: %v", err)
	}
	must(t, os.WriteFile(from, []byte("second"), 0o666))
	if err := other.Move(from, to); !errors.Is(err, fs.ErrExist) {
		t.Errorf("moving onto a file: %v", err)
	}
	holds(t, from, "second")
	holds(t, to, "first")
}
