// Package shell reads what a shell line would run, as far as its text shows. It runs nothing.
package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for text that only running the line would give.
const Unknown = "\x00"

const (
	maxDepth    = 8 // of lines within lines
	maxBrackets = 1000
)

// A Command is one program with its arguments, without quotes and without wrappers such as env.
type Command struct {
	Name  string // without its folder; empty for bare redirections
	Args  []string
	Dir   string // where cd has led; it may hold Unknown
	Input string // a here-document
	// The files that redirections name.
	Reads, Writes []string
}

// Commands lists the commands of a line that starts in dir, nested ones too.
// Like a shell, it goes as far as the first syntax error.
func Commands(line, dir string) []Command {
	r := &reader{dir: dir, vars: map[string]string{}}
	r.line(line)
	return r.found
}

// Path is the absolute path that a word names, uncleaned. It may hold Unknown.
func (c Command) Path(word string) string {
	if filepath.IsAbs(word) || strings.HasPrefix(word, Unknown) {
		return word
	}
	return c.Dir + "/" + word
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

// A reader follows a line from left to right.
type reader struct {
	dir   string
	vars  map[string]string
	depth int
	found []Command
}

func (r *reader) line(line string) {
	if r.depth++; r.depth <= maxDepth {
		for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(shallow(line))) {
			// The sequence ends by itself after an error, and may panic if it is left at one.
			if err == nil {
				syntax.Walk(stmt, r.visit)
			}
		}
	}
	r.depth--
}

// shallow cuts a line where its brackets nest deeply enough to threaten the parser's stack.
func shallow(line string) string {
	open := 0
	for i, c := range line {
		switch c {
		case '(', '{':
			if open++; open > maxBrackets {
				return line[:i]
			}
		case ')', '}':
			open = max(0, open-1)
		}
	}
	return line
}

func (r *reader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		r.apart(node.Stmts)
		return false
	case *syntax.CmdSubst:
		r.apart(node.Stmts)
		return false
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			r.vars[node.Name.Value] = r.word(node.Value)
		}
	case *syntax.WordIter:
		r.vars[node.Name.Value] = Unknown
	case *syntax.Stmt:
		r.statement(node)
	}
	return true
}

// apart reads statements whose cd does not outlast them.
func (r *reader) apart(stmts []*syntax.Stmt) {
	outer := r.dir
	for _, stmt := range stmts {
		syntax.Walk(stmt, r.visit)
	}
	r.dir = outer
}

func (r *reader) statement(stmt *syntax.Stmt) {
	c := Command{Dir: r.dir}
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			c.Writes = append(c.Writes, r.word(redirect.Word))
		case syntax.RdrIn:
			c.Reads = append(c.Reads, r.word(redirect.Word))
		case syntax.Hdoc, syntax.DashHdoc:
			if redirect.Hdoc != nil {
				c.Input = r.parts(redirect.Hdoc.Parts, "$`")
			}
		case syntax.WordHdoc:
			c.Input = r.word(redirect.Word)
		}
	}
	var words []string
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			words = append(words, r.word(word))
		}
	}
	r.call(c, words)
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
		r.call(c, unwrap(c.Args, valued))
		return
	}
	r.found = append(r.found, c)
	switch c.Name {
	case "cd", "pushd", "popd":
		if r.dir = Unknown; len(c.Operands()) == 1 && c.Operands()[0] != "-" && len(c.Path(c.Operands()[0])) <= maxValue {
			r.dir = c.Path(c.Operands()[0])
		}
	case "eval":
		r.line(readable(strings.Join(c.Args, " ")))
	case "sh", "bash", "dash", "zsh", "ksh", "script":
		r.line(readable(innerLine(c)))
		r.dir = c.Dir
	case "find":
		if i := slices.IndexFunc(c.Args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" }); i >= 0 {
			r.call(Command{Dir: c.Dir}, c.Args[i+1:])
		}
	}
}

// unwrap drops a wrapper's own arguments: options, assignments and numbers.
func unwrap(args []string, valued string) []string {
	for len(args) > 0 {
		switch arg := args[0]; {
		case len(arg) == 2 && arg[0] == '-' && strings.Contains(valued, arg[1:]) && len(args) > 1:
			args = args[2:]
		case strings.IndexAny(arg, "-0123456789") == 0 || strings.Contains(arg, "="):
			args = args[1:]
		default:
			return args
		}
	}
	return nil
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

// readable turns each Unknown back into shell text that is just as unknown.
func readable(line string) string { return strings.ReplaceAll(line, Unknown, "${1}") }
