// Package shellwalk reads what a shell line would run, as far as its text shows, so that effects and hooks agree.
// It runs nothing, and knows syntax only: what cd or sh means is for its caller to say.
package shellwalk

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for text that only running the line would give.
const Unknown = "\x00"

const (
	maxDepth    = 8 // of lines within lines
	maxBrackets = 1000
)

// A Statement is one command, without its quotes.
type Statement struct {
	Words         []string // none for a compound command or bare redirections
	Input         string   // a here-document
	Reads, Writes []string // the files that redirections name
	Feeds         bool     // its output goes into a pipe or a substitution
}

// A Walker follows shell lines from left to right.
type Walker struct {
	// Visit is given each statement before those within it. It may change Dir, and call Line.
	Visit func(Statement)
	// Dir is the current folder. It is put back at the end of a subshell.
	Dir string
	// Env gives a variable that the line has not set, or "" if that is not known. If Env is nil, nothing is expanded.
	Env func(name string) string

	vars  map[string]string
	depth int
	feeds bool
}

// Line walks a line. Like a shell, it goes as far as the first syntax error, which it returns.
func (w *Walker) Line(line string) (fault error) {
	if w.vars == nil {
		w.vars = map[string]string{}
	}
	if w.depth++; w.depth <= maxDepth {
		// A word of an outer line is just as unknown in this one.
		line = shallow(strings.ReplaceAll(line, Unknown, "${1}"))
		for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(line)) {
			// The sequence ends by itself after an error, and may panic if it is left at one.
			if err == nil {
				syntax.Walk(stmt, w.visit)
			} else if fault == nil {
				fault = err
			}
		}
	}
	w.depth--
	return fault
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

func (w *Walker) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		w.subshell(w.feeds, node.Stmts...)
		return false
	case *syntax.CmdSubst:
		w.subshell(true, node.Stmts...)
		return false
	case *syntax.ProcSubst:
		w.subshell(true, node.Stmts...)
		return false
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			w.subshell(true, node.X)
			syntax.Walk(node.Y, w.visit)
			return false
		}
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			w.vars[node.Name.Value] = w.word(node.Value)
		}
	case *syntax.WordIter:
		w.vars[node.Name.Value] = Unknown
	case *syntax.Stmt:
		w.Visit(w.statement(node))
	}
	return true
}

func (w *Walker) subshell(feeds bool, stmts ...*syntax.Stmt) {
	dir, fed := w.Dir, w.feeds
	w.feeds = feeds
	for _, stmt := range stmts {
		syntax.Walk(stmt, w.visit)
	}
	w.Dir, w.feeds = dir, fed
}

func (w *Walker) statement(stmt *syntax.Stmt) Statement {
	s := Statement{Feeds: w.feeds}
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			s.Writes = append(s.Writes, w.word(redirect.Word))
		case syntax.RdrIn:
			s.Reads = append(s.Reads, w.word(redirect.Word))
		case syntax.Hdoc, syntax.DashHdoc:
			if redirect.Hdoc != nil {
				s.Input = w.parts(redirect.Hdoc.Parts, "$`")
			}
		case syntax.WordHdoc:
			s.Input = w.word(redirect.Word)
		}
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			s.Words = append(s.Words, w.word(word))
		}
	}
	return s
}

// Unwrap drops the arguments that a wrapper such as env takes for itself: options, assignments and numbers.
// Valued has the letters of its short options that take a value.
func Unwrap(args []string, valued string) []string {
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
