// Cuefmt lists the CUE files under a folder that `cue fmt` would change, or with -w rewrites them.
// It uses the CUE version in go.mod, and spares `make lint` a build of the whole cue command.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"cuelang.org/go/cue/format"
)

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
