// Package shell lists the commands of an agent's shell line, and matches them against patterns.
package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/shellwalk"
)

// Unknown stands in a word for text that only running the line would give.
const Unknown = shellwalk.Unknown

// maxPath keeps a cd that doubles its folder from filling the memory.
const maxPath = 4096

// A Command is one program with its arguments, without quotes and without wrappers such as env.
type Command struct {
	Name  string // without its folder; empty for bare redirections
	Args  []string
	Dir   string // where cd has led; it may hold Unknown
	Input string // a here-document
	// The files that redirections name.
	Reads, Writes []string
}

// Commands lists the commands of a line that starts in dir, nested ones too, as far as the first syntax error.
// It asks getenv only for the few variables that a hook shares with the shell.
func Commands(line, dir string, getenv func(name string) string) []Command {
	r := &reader{Walker: shellwalk.Walker{Dir: dir}}
	r.Env = func(name string) string {
		if name != "HOME" && name != "TMPDIR" {
			return ""
		}
		return getenv(name)
	}
	r.Visit = func(s shellwalk.Statement) {
		r.call(Command{Dir: r.Dir, Input: s.Input, Reads: s.Reads, Writes: s.Writes}, s.Words)
	}
	r.Line(line)
	return r.found
}

// Path is the absolute path that a word names, uncleaned. It may hold Unknown.
func (c Command) Path(word string) string {
	if filepath.IsAbs(word) || strings.HasPrefix(word, Unknown) {
		return word
	}
	return c.Dir + "/" + word
}

// Place is the folder that git or machine works in, after its -C.
func (c Command) Place() string {
	for i := 0; i+1 < len(c.Args) && isOption(c.Args[i]); i++ {
		if c.Args[i] == "-C" {
			c.Dir = c.Path(c.Args[i+1])
		}
		if c.Args[i] == "-C" || c.Args[i] == "-c" {
			i++
		}
	}
	return c.Dir
}

// Operands lists the arguments that are not options.
func (c Command) Operands() []string {
	options, rest := c.split()
	return append(slices.DeleteFunc(slices.Clone(options), isOption), rest...)
}

// split divides the arguments at "--".
func (c Command) split() (before, after []string) {
	if i := slices.Index(c.Args, "--"); i >= 0 {
		return c.Args[:i], c.Args[i+1:]
	}
	return c.Args, nil
}

func isOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// A reader follows cd, and the programs that run other commands.
type reader struct {
	shellwalk.Walker
	found []Command
}

// wrapper gives, for a program that runs its arguments, the short options that take a value.
func wrapper(name string) (valued string, ok bool) {
	switch name {
	case "command", "builtin", "nohup", "setsid", "time", "unbuffer":
		return "", true
	case "env":
		return "uC", true
	case "sudo", "doas":
		return "ugCDhp", true
	case "exec", "nice", "timeout", "stdbuf":
		return "anksioe", true
	case "xargs":
		return "InPLdEas", true
	}
	return "", false
}

func (r *reader) call(c Command, words []string) {
	if len(words) > 0 {
		c.Name, c.Args = path.Base(words[0]), words[1:]
	}
	if valued, ok := wrapper(c.Name); ok && len(words) > 0 {
		r.call(c, shellwalk.Unwrap(c.Args, valued))
		return
	}
	r.found = append(r.found, c)
	switch c.Name {
	case "cd", "pushd", "popd":
		if r.Dir = Unknown; len(c.Operands()) == 1 && c.Operands()[0] != "-" && len(c.Path(c.Operands()[0])) <= maxPath {
			r.Dir = c.Path(c.Operands()[0])
		}
	case "eval":
		r.Line(strings.Join(c.Args, " "))
	case "sh", "bash", "dash", "zsh", "ksh", "script":
		r.Line(innerLine(c))
		r.Dir = c.Dir
	case "find":
		if i := slices.IndexFunc(c.Args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" }); i >= 0 {
			r.call(Command{Dir: c.Dir}, c.Args[i+1:])
		}
	}
}

// innerLine is what a shell is given to run, with -c or on stdin.
func innerLine(c Command) string {
	for i, arg := range c.Args {
		if (hasShort(arg, 'c') || arg == "--command") && i+1 < len(c.Args) {
			return c.Args[i+1]
		}
	}
	if len(c.Operands()) > 0 {
		return "" // the input is a script's data
	}
	return c.Input
}
