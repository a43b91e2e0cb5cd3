// Cuefmt lists the CUE files under a folder that `cue fmt` would change, or with -w rewrites them.
// It also lists lines that are too long. It uses the CUE version in go.mod, and spares `make lint` a build of the whole cue command.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"cuelang.org/go/cue/format"
)

const maxWidth = 120 // with a tab as four

func main() {
	write := flag.Bool("w", false, "rewrite the files")
	flag.Parse()
	status := 0
	err := filepath.WalkDir(flag.Arg(0), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != flag.Arg(0) && d.Name()[0] == '.' {
			return fs.SkipDir
		}
		if err != nil || d.IsDir() || filepath.Ext(path) != ".cue" {
			return err
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for i, line := range strings.Split(string(source), "\n") {
			if width := utf8.RuneCountInString(line) + 3*strings.Count(line, "\t"); width > maxWidth {
				fmt.Printf("%s:%d: the line has %d columns, and the most is %d\n", path, i+1, width, maxWidth)
				status = 1
			}
		}
		formatted, err := format.Source(source)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case bytes.Equal(source, formatted):
		case *write:
			return os.WriteFile(path, formatted, 0o666)
		default:
			fmt.Println("run make fmt:", path)
			status = 1
		}
		return nil
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "cuefmt:", err)
		status = 1
	}
	os.Exit(status)
}
