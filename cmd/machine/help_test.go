package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var update = flag.Bool("update", false, "rewrite docs/reference/commands.md")

const commandsIntro = "<!-- Generated from the program's help by `make generate`. -->\n" + `
# Commands

This page has the help of every command, as the program prints it. What the commands share is on [the page about runs](runs.md): how data is given, the exit statuses, and the JSON.

Every command takes the flags of the first listing, which the others leave out.
`

// TestHelp holds the help of every command against docs/reference/commands.md, which is its golden file.
func TestHelp(t *testing.T) {
	t.Setenv("COLUMNS", "100")
	var out strings.Builder
	parser := newParser(new(cli), &out, &out)
	help := func(path string) string {
		out.Reset()
		ctx, err := kong.Trace(parser, strings.Fields(path))
		if err == nil {
			err = ctx.PrintUsage(false)
		}
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(out.String())
	}
	page := commandsIntro + "\n```text\n" + help("") + "\n```\n"
	for _, f := range parser.Model.Flags {
		f.Hidden = true
	}
	for _, command := range parser.Model.Leaves(true) {
		text := help(command.Path())
		if !strings.Contains(text, "Example") {
			t.Errorf("the help of %s has no example", command.Path())
		}
		page += fmt.Sprintf("\n## %s\n\n```text\n%s\n```\n", command.Path(), text)
	}

	const golden = "../../docs/reference/commands.md"
	if *update {
		if err := os.WriteFile(golden, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if got, _ := os.ReadFile(golden); string(got) != page {
		t.Error("docs/reference/commands.md is stale: run make generate")
	}
}
