// Apicheck fails if the module's Go API lacks a line of the description that it is given.
// With -add it first adds the lines that are new, as a release does. It never takes one out.
//
// Tools such as apidiff stop looking at a type once it is an alias of an internal one, as most of ours are.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

func main() {
	add := flag.Bool("add", false, "add what is new to the description")
	flag.Parse()
	if err := run(flag.Arg(0), *add); err != nil {
		fmt.Fprintln(os.Stderr, "apicheck:", err)
		os.Exit(1)
	}
}

func run(file string, add bool) error {
	text, err := os.ReadFile(file)
	if err != nil && !(add && errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	released := strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' })
	now, err := describe(".")
	if err != nil {
		return err
	}
	if gone := missing(released, now); len(gone) > 0 {
		return fmt.Errorf("these were released, and are gone or have changed:\n%s", strings.Join(gone, "\n"))
	}
	if add {
		return os.WriteFile(file, []byte(strings.Join(now, "\n")+"\n"), 0o666)
	}
	return nil
}

func missing(released, now []string) []string {
	return slices.DeleteFunc(slices.Clone(released), func(line string) bool { return slices.Contains(now, line) })
}
