package commands

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/machine/machine/machine"
)

type programsArgs struct {
	Lines        []string            `json:"lines"`
	Interpreters []string            `json:"interpreters"`
	Wrappers     []string            `json:"wrappers"`
	Reads        map[string][]string `json:"reads"`
}

type programsResult struct {
	Files   []string `json:"files"`
	Problem string   `json:"problem"`
}

func shellPrograms(_ context.Context, _ machine.Request, with programsArgs) (programsResult, error) {
	finder := &scriptFinder{programsArgs: with, globs: []string{}}
	for _, line := range with.Lines {
		finder.dir = "."
		if err := finder.line(line); err != nil {
			return programsResult{[]string{}, fmt.Sprintf("%q is not a valid shell line: %v", line, err)}, nil
		}
	}
	slices.Sort(finder.globs)
	return programsResult{Files: slices.Compact(finder.globs)}, nil
}

// A scriptFinder follows a shell line from left to right.
type scriptFinder struct {
	programsArgs
	dir   string // where cd has led
	globs []string
}

func (f *scriptFinder) line(line string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err == nil {
		syntax.Walk(file, f.visit)
	}
	return err
}

func (f *scriptFinder) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		return false
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			syntax.Walk(node.Y, f.visit)
			return false
		}
	case *syntax.Subshell:
		outer := f.dir
		for _, stmt := range node.Stmts {
			syntax.Walk(stmt, f.visit)
		}
		f.dir = outer
		return false
	case *syntax.CallExpr:
		var words []string
		for _, word := range node.Args {
			words = append(words, literalWord(word.Parts))
		}
		f.call(words)
	}
	return true
}

// literalWord gives a word without its quotes, or "" if it depends on an expansion.
func literalWord(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		var text string
		switch part := part.(type) {
		case *syntax.Lit:
			text = strings.ReplaceAll(part.Value, `\ `, " ")
		case *syntax.SglQuoted:
			text = part.Value
		case *syntax.DblQuoted:
			text = literalWord(part.Parts)
		}
		if text == "" {
			return ""
		}
		word.WriteString(text)
	}
	return word.String()
}

func (f *scriptFinder) call(words []string) {
	if len(words) == 0 {
		return
	}
	program, args := path.Base(words[0]), words[1:]
	if strings.Contains(words[0], "/") {
		f.script(words[0])
	}
	if reads, ok := f.Reads[program]; ok {
		f.globs = append(f.globs, reads...)
		if i := slices.Index(args, "-f"); i >= 0 && i+1 < len(args) {
			f.script(args[i+1])
		}
	}
	switch {
	case len(args) == 0:
	case words[0] == "cd" && path.IsAbs(args[0]):
		f.dir = args[0]
	case words[0] == "cd":
		f.dir = path.Join(f.dir, args[0])
	case words[0] == "." || words[0] == "source":
		f.script(args[0])
	case namedBy(f.Wrappers, program):
		// A wrapper's own arguments are options, assignments and numbers.
		if i := slices.IndexFunc(args, func(arg string) bool {
			return strings.IndexAny(arg, "-0123456789") != 0 && !strings.Contains(arg, "=")
		}); i >= 0 {
			f.call(args[i:])
		}
	case namedBy(f.Interpreters, program):
		f.interpret(program, args)
	}
}

func (f *scriptFinder) interpret(program string, args []string) {
	isShell := strings.HasSuffix(program, "sh")
	for i, arg := range args {
		var option string
		if i > 0 {
			option = args[i-1]
		}
		switch {
		case strings.HasPrefix(arg, "-"), isShell && strings.HasSuffix(option, "o"): // as in -o pipefail
			continue
		case isShell && strings.HasSuffix(option, "c"):
			outer := f.dir
			f.line(arg) // The shell reports a fault in it when it runs.
			f.dir = outer
		case option == "-m":
			f.call(args[i:])
		case isShell || option != "-c" && option != "-e":
			f.script(arg)
		}
		return
	}
}

func (f *scriptFinder) script(name string) {
	file := path.Join(f.dir, name)
	if name != "" && !path.IsAbs(name) && file != "." && filepath.IsLocal(file) {
		f.globs = append(f.globs, strings.NewReplacer(`\`, `\\`, "[", `\[`, "{", `\{`, "}", `\}`).Replace(file))
	}
}

func namedBy(globs []string, program string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(glob, program)
		return matched
	})
}
