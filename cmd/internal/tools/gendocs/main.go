// Gendocs rewrites the generated parts of the docs folder that it is given:
// the reference of effects, and the diagram of each built-in lifecycle.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/diagram"
)

func main() {
	if err := write(os.Args[len(os.Args)-1]); err != nil {
		fmt.Fprintln(os.Stderr, "gendocs:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	pages, err := generate(os.DirFS(dir))
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return err
}

// generate gives the pages of docs that have generated parts, as they should be.
func generate(docs fs.FS) (map[string]string, error) {
	pages, err := effectPages()
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, name := range spec.Builtins() {
		if page, err := withDiagram(docs, name); err != nil {
			errs = append(errs, fmt.Errorf("the page of %s: %w", name, err))
		} else {
			pages[lifecyclePage(name)] = page
		}
	}
	return pages, errors.Join(errs...)
}

func lifecyclePage(name string) string { return "reference/lifecycles/" + name + ".md" }

// withDiagram replaces the diagram in a lifecycle's page, or adds one at its end.
func withDiagram(docs fs.FS, name string) (string, error) {
	page, err := fs.ReadFile(docs, lifecyclePage(name))
	if err != nil {
		return "", err
	}
	src, err := spec.Named(fstest.MapFS{}, name)
	if err != nil {
		return "", err
	}
	s, err := spec.Load(src)
	if err != nil {
		return "", err
	}
	opening := "```mermaid\n%% machine graph " + name + "\n"
	before, rest, found := strings.Cut(string(page), opening)
	if !found {
		before += "\n## Diagram\n\nMost automatic states are folded into the arrows. [The key](../authoring.md#graph) explains the shapes.\n\n"
	}
	_, after, _ := strings.Cut(rest, "```\n")
	return before + opening + diagram.New(&s.Graph, diagram.Options{}).Mermaid() + "```\n" + after, nil
}
