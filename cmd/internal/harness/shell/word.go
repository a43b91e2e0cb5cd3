package shell

import (
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxValue keeps a variable that doubles itself from filling the memory.
const maxValue = 4096

// word gives a word as the program gets it, with Unknown for what cannot be told.
func (r *reader) word(w *syntax.Word) string {
	text := r.parts(w.Parts, "")
	if lit, ok := w.Parts[0].(*syntax.Lit); ok && (lit.Value == "~" || strings.HasPrefix(lit.Value, "~/")) {
		return r.variable("HOME") + text[1:]
	}
	return text
}

// parts joins the parts of a word. A backslash escapes the characters in escapable, or all if that is empty.
func (r *reader) parts(parts []syntax.WordPart, escapable string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (escapable == "" || strings.Contains(escapable, part.Value[i+1:i+2])) {
					i++
				}
				text.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(r.parts(part.Parts, "$`\"\\"))
		case *syntax.ParamExp:
			text.WriteString(r.parameter(part))
		case *syntax.CmdSubst:
			text.WriteString(r.output(part))
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}

func (r *reader) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return Unknown
	}
	value := r.variable(p.Param.Value)
	switch {
	case p.Exp == nil || p.Exp.Op == syntax.ErrorUnsetOrNull:
		return value
	case p.Param.Value == "TMPDIR" && p.Exp.Op == syntax.DefaultUnsetOrNull:
		return os.TempDir()
	}
	return Unknown
}

// variable knows what the line has set, and the few variables that a hook shares with the shell.
func (r *reader) variable(name string) string {
	if value, ok := r.vars[name]; ok && len(value) > maxValue {
		return Unknown
	} else if ok {
		return value
	}
	if value := os.Getenv(name); value != "" && (name == "HOME" || name == "TMPDIR") {
		return value
	}
	if name == "PWD" {
		return r.dir
	}
	return Unknown
}

// output knows that a plain mktemp prints a scratch path.
func (r *reader) output(s *syntax.CmdSubst) string {
	if len(s.Stmts) == 1 {
		call, ok := s.Stmts[0].Cmd.(*syntax.CallExpr)
		if ok && len(call.Args) > 0 && call.Args[0].Lit() == "mktemp" && (len(call.Args) == 1 || len(call.Args) == 2 && call.Args[1].Lit() == "-d") {
			return filepath.Join(os.TempDir(), "tmp.XXXXXXXXXX")
		}
	}
	return Unknown
}
