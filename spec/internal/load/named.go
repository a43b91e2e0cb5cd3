package load

import (
	"encoding/json"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/source"
)

// computed stands for a name that is not written out.
const computed = "*"

// named supplies $named: the states that the gates and rules of policy files are about. It goes by
// their text, since settings may read it, and the states depend on those.
func (l *loader) named(src source.Source) program.Fact {
	names := []string{}
	for i, file := range l.prog.Files {
		if file == nil || !src.Files[i].Policy {
			continue
		}
		for _, d := range file.Decls {
			if top, ok := d.(*ast.Field); ok && cuex.LabelName(top) == "states" {
				names = append(names, eachField(top.Value, func(state *ast.Field) []string { return []string{cuex.LabelName(state)} })...)
			} else if ok && cuex.LabelName(top) == "rules" {
				names = append(names, eachField(top.Value, func(rule *ast.Field) []string { return eachField(rule.Value, ruleStates) })...)
			}
		}
	}
	slices.Sort(names)
	raw, _ := json.Marshal(slices.Compact(names)) // strings always encode
	return program.Fact{Path: []string{program.Named}, JSON: raw}
}

func eachField(e ast.Expr, visit func(*ast.Field) []string) (names []string) {
	lit, ok := e.(*ast.StructLit)
	if !ok {
		return []string{computed}
	}
	for _, d := range lit.Elts {
		if f, ok := d.(*ast.Field); ok && cuex.LabelName(f) != "" {
			names = append(names, visit(f)...)
		} else if _, comment := d.(*ast.CommentGroup); !comment {
			names = append(names, computed)
		}
	}
	return names
}

func ruleStates(f *ast.Field) (names []string) {
	if cuex.LabelName(f) == "doc" {
		return nil
	}
	values := []ast.Expr{f.Value}
	if list, ok := f.Value.(*ast.ListLit); ok {
		values = list.Elts
	}
	for _, v := range values {
		name := computed
		if lit, ok := v.(*ast.BasicLit); ok {
			name, _ = literal.Unquote(lit.Value) // any other literal is refused later
		}
		names = append(names, name)
	}
	return names
}
