package commands

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/shellwalk"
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
	Named   []string `json:"named,omitempty"`
	Problem string   `json:"problem"`
}

func shellPrograms(_ context.Context, _ machine.Request, with programsArgs) (programsResult, error) {
	finder := &scriptFinder{programsArgs: with, globs: []string{}}
	finder.Visit = finder.statement
	for _, line := range with.Lines {
		finder.Dir = "."
		if err := finder.Line(line); err != nil {
			return programsResult{Files: []string{}, Problem: fmt.Sprintf("%q is not a valid shell line: %v", line, err)}, nil
		}
	}
	all := append(finder.globs, finder.named...)
	slices.Sort(all)
	slices.Sort(finder.named)
	return programsResult{Files: slices.Compact(all), Named: slices.Compact(finder.named)}, nil
}

// A scriptFinder follows cd, wrappers and interpreters to the scripts that they run.
type scriptFinder struct {
	programsArgs
	shellwalk.Walker
	globs, named []string
}

func (f *scriptFinder) statement(s shellwalk.Statement) {
	if s.Feeds {
		return
	}
	for i, word := range s.Words {
		if strings.Contains(word, shellwalk.Unknown) {
			s.Words[i] = "" // names no script, and cd stays where it is
		}
	}
	f.call(s.Words)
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
		f.Dir = args[0]
	case words[0] == "cd":
		f.Dir = path.Join(f.Dir, args[0])
	case words[0] == "." || words[0] == "source":
		f.script(args[0])
	case namedBy(f.Wrappers, program):
		f.call(shellwalk.Unwrap(args, ""))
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
			outer := f.Dir
			f.Line(arg) // The shell reports a fault in it when it runs.
			f.Dir = outer
		case option == "-m":
			f.call(args[i:])
		case isShell || option != "-c" && option != "-e":
			f.script(arg)
		}
		return
	}
}

func (f *scriptFinder) script(name string) {
	file := path.Join(f.Dir, name)
	if name != "" && !path.IsAbs(name) && file != "." && filepath.IsLocal(file) {
		f.named = append(f.named, strings.NewReplacer(`\`, `\\`, "[", `\[`, "{", `\{`, "}", `\}`).Replace(file))
	}
}

func namedBy(globs []string, program string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(glob, program)
		return matched
	})
}
