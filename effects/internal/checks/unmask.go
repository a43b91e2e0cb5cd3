package checks

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/machine/machine/effects/internal/proc"
)

// An unmasked line runs as it was written, and notes the failures that its end would hide,
// as in "suite | tail", "suite; echo done" and "suite || true".
type unmasked struct {
	text   string
	hidden []string // the commands whose status is noted
	notes  string   // the file for that
	piped  string   // the file for what they write into a pipe
}

type mask struct {
	stmt  *syntax.Stmt
	piped bool
}

// A masker finds the commands whose failure only neutral ones follow.
type masker struct {
	line    string
	neutral *regexp.Regexp
	masks   []mask
}

// minded is what shows that a line looks after its statuses itself, or has text that cannot be moved.
var minded = []string{"$?", "PIPESTATUS", "set -", "trap ", "<<"}

func unmask(line string, neutral []string, dir string) (unmasked, error) {
	u := unmasked{text: line, notes: filepath.Join(dir, "hidden"), piped: filepath.Join(dir, "piped")}
	if len(neutral) == 0 || !strings.ContainsAny(line, "|;\n") || slices.ContainsFunc(minded, func(s string) bool { return strings.Contains(line, s) }) {
		return u, nil
	}
	re, err := anyOf(neutral)
	if err != nil {
		return u, fmt.Errorf("read the patterns of neutral: %w", err)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return u, nil // The shell reports it.
	}
	m := masker{line: line, neutral: re}
	m.list(file.Stmts, true)

	type insertion struct {
		at   int
		text string
	}
	var insertions []insertion
	for i, k := range m.masks {
		start, end := span(k.stmt)
		closing := fmt.Sprintf("; } || { echo %d $? >>%s; false; }; }", i, quote(u.notes))
		if k.piped {
			closing += " | tee -a " + quote(u.piped)
		}
		// Masks come outermost first, so an inner one opens later and closes sooner.
		insertions = slices.Concat([]insertion{{end, closing}}, insertions, []insertion{{start, "{ { "}})
		u.hidden = append(u.hidden, line[start:end])
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	for _, in := range slices.Backward(insertions) {
		u.text = u.text[:in.at] + in.text + u.text[in.at:]
	}
	return u, nil
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// span is the text of a statement, without its semicolon.
func span(stmt *syntax.Stmt) (start, end int) {
	if stmt.Semicolon.IsValid() {
		return int(stmt.Pos().Offset()), int(stmt.Semicolon.Offset())
	}
	return int(stmt.Pos().Offset()), int(stmt.End().Offset())
}

// list looks at the last command that is not neutral. Alone says that nothing else can fail the line:
// otherwise "|| true" marks a part as advice.
func (m *masker) list(stmts []*syntax.Stmt, alone bool) {
	for i, stmt := range slices.Backward(stmts) {
		if !m.isNeutral(stmt) {
			m.statement(stmt, i < len(stmts)-1 && alone, alone)
			return
		}
	}
}

func (m *masker) statement(stmt *syntax.Stmt, hidden, alone bool) {
	if stmt.Background {
		return
	}
	if hidden {
		m.masks = append(m.masks, mask{stmt: stmt})
	}
	if stmt.Negated {
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Subshell:
		m.list(cmd.Stmts, alone)
	case *syntax.Block:
		m.list(cmd.Stmts, alone)
	case *syntax.BinaryCmd:
		left, right := m.isNeutral(cmd.X), m.isNeutral(cmd.Y)
		switch {
		case cmd.Op == syntax.AndStmt:
			m.statement(cmd.X, false, alone && right)
			m.statement(cmd.Y, false, alone && left)
		case left || !right:
		case cmd.Op == syntax.OrStmt:
			m.statement(cmd.X, alone, alone)
		case cmd.Op == syntax.Pipe:
			m.feeder(cmd.X)
		}
	}
}

// feeder masks the part of a pipeline that comes before its neutral filters.
func (m *masker) feeder(stmt *syntax.Stmt) {
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && cmd.Op == syntax.Pipe && m.isNeutral(cmd.Y) {
		m.feeder(cmd.X)
		return
	}
	at := len(m.masks)
	m.statement(stmt, true, true)
	// Output is taken once, before the first filter.
	if at < len(m.masks) && !slices.ContainsFunc(m.masks[at:], func(k mask) bool { return k.piped }) {
		m.masks[at].piped = true
	}
}

func (m *masker) isNeutral(stmt *syntax.Stmt) bool {
	all := func(stmts ...*syntax.Stmt) bool {
		return !slices.ContainsFunc(stmts, func(s *syntax.Stmt) bool { return !m.isNeutral(s) })
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return !stmt.Negated && m.neutral.MatchString(m.line[cmd.Pos().Offset():cmd.End().Offset()])
	case *syntax.BinaryCmd:
		return !stmt.Negated && all(cmd.X, cmd.Y)
	case *syntax.Block:
		return !stmt.Negated && all(cmd.Stmts...)
	case *syntax.Subshell:
		return !stmt.Negated && all(cmd.Stmts...)
	}
	return false
}

// reveal gives a run that seemed to pass the first status that was hidden.
func (u unmasked) reveal(t *trial, limit proc.Timeout) {
	notes, _ := os.ReadFile(u.notes)
	var i, exit int
	if n, _ := fmt.Sscan(string(notes), &i, &exit); n == 2 && t.exit == 0 && i >= 0 && i < len(u.hidden) {
		t.exit = exit
		t.outcome, t.ending = proc.Result{Exit: exit}.Ending(limit)
		t.ending += fmt.Sprintf(" in `%s`, which the rest of the line hides", strings.TrimSpace(u.hidden[i]))
	}
}
