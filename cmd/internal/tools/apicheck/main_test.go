package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const declarations = `
const Limit = 3
type Run struct { ID string "json:\"id\"" }
func (r Run) Step(event string) error { return nil }
type Handler interface { Do(Run) }
`

// api describes a module whose public package has the declarations, or aliases of them.
func api(t *testing.T, text string, moved bool) []string {
	files := map[string]string{"go.mod": "module m\ngo 1.26\n", "p/p.go": "package p\n" + text}
	if moved {
		files["p/internal/q/q.go"] = "package q\n" + text
		files["p/p.go"] = "package p\nimport \"m/p/internal/q\"\nconst Limit = q.Limit\ntype Run = q.Run\ntype Handler = q.Handler\n"
	}
	module, dir := fstest.MapFS{}, t.TempDir()
	for name, text := range files {
		module[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, module); err != nil {
		t.Fatal(err)
	}
	lines, err := describe(dir)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestOnlyBreaksAreReported(t *testing.T) {
	released := api(t, declarations, false)
	for _, c := range []struct{ name, old, new, broken string }{
		{"a move behind aliases", "", "", ""},
		{"a new field", "ID string", "Seq int; ID string", ""},
		{"a renamed parameter", "event", "name", ""},
		{"a renamed field", "ID", "Name", "p.Run.ID field"},
		{"another JSON key", `\"id\"`, `\"run\"`, "p.Run.ID field"},
		{"a field that cannot be compared", "ID string", "Tags []string; ID string", "p.Run comparable"},
		{"a new parameter", "event string", "event string, more ...int", "p.Run.Step pointer method"},
		{"a pointer receiver", "(r Run)", "(r *Run)", "p.Run.Step value method"},
		{"a new method to implement", "Do(Run)", "Do(Run); Undo()", "p.Handler type"},
		{"another value", "= 3", "= 4", "p.Limit const"},
	} {
		gone := strings.Join(missing(released, api(t, strings.Replace(declarations, c.old, c.new, 1), true)), "\n")
		if !strings.HasPrefix(gone, c.broken) || c.broken == "" && gone != "" {
			t.Errorf("%s: reported %q, want %q", c.name, gone, c.broken)
		}
	}
}
