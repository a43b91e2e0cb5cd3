package shellwalk

import (
	"cmp"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxValue keeps a variable that doubles itself from filling the memory.
const maxValue = 4096

// word gives a word as the program gets it, with Unknown for what cannot be told.
func (w *Walker) word(word *syntax.Word) string {
	text := w.parts(word.Parts, "")
	if lit, ok := word.Parts[0].(*syntax.Lit); ok && (lit.Value == "~" || strings.HasPrefix(lit.Value, "~/")) {
		return w.variable("HOME") + text[1:]
	}
	return text
}

// parts joins the parts of a word. A backslash escapes the characters in escapable, or all if that is empty.
func (w *Walker) parts(parts []syntax.WordPart, escapable string) string {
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
			text.WriteString(w.parts(part.Parts, "$`\"\\"))
		case *syntax.ParamExp:
			text.WriteString(w.parameter(part))
		case *syntax.CmdSubst:
			text.WriteString(w.output(part))
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}

func (w *Walker) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return Unknown
	}
	value := w.variable(p.Param.Value)
	switch {
	case p.Exp == nil || p.Exp.Op == syntax.ErrorUnsetOrNull:
		return value
	case p.Param.Value == "TMPDIR" && p.Exp.Op == syntax.DefaultUnsetOrNull:
		return w.tempDir()
	}
	return Unknown
}

func (w *Walker) variable(name string) string {
	if w.Env == nil {
		return Unknown
	}
	if value, ok := w.vars[name]; ok && len(value) > maxValue {
		return Unknown
	} else if ok {
		return value
	}
	if value := w.Env(name); value != "" {
		return value
	}
	if name == "PWD" {
		return w.Dir
	}
	return Unknown
}

// output knows that a plain mktemp prints a scratch path.
func (w *Walker) output(s *syntax.CmdSubst) string {
	if len(s.Stmts) == 1 {
		call, ok := s.Stmts[0].Cmd.(*syntax.CallExpr)
		if ok && len(call.Args) > 0 && call.Args[0].Lit() == "mktemp" && (len(call.Args) == 1 || len(call.Args) == 2 && call.Args[1].Lit() == "-d") {
			return filepath.Join(w.tempDir(), "tmp.XXXXXXXXXX")
		}
	}
	return Unknown
}

func (w *Walker) tempDir() string {
	if w.Env == nil {
		return Unknown
	}
	return cmp.Or(w.Env("TMPDIR"), "/tmp")
}
