package load

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/source"
)

const (
	policyHolds = "a policy file may hold only settings, approvers, new rules, and a gate on a state that has none"
	ejectHint   = "to change more, copy the lifecycle with `machine eject`"
)

// checkPolicy refuses what a policy file may not declare.
func (l *loader) checkPolicy(src source.Source) {
	refuse := func(n ast.Node) { l.errs.Add(cuex.Position(n.Pos()), ejectHint, policyHolds) }
	// each calls visit on the plain fields of a literal, and refuses anything else.
	each := func(e ast.Expr, visit func(*ast.Field)) {
		lit, ok := e.(*ast.StructLit)
		if !ok {
			refuse(e)
			return
		}
		for _, d := range lit.Elts {
			if f, ok := d.(*ast.Field); ok && strings.IndexAny(cuex.LabelName(f), "_#") != 0 {
				visit(f)
			} else if _, comment := d.(*ast.CommentGroup); !comment {
				refuse(d)
			}
		}
	}
	for i, file := range l.prog.Files {
		if file == nil || !src.Files[i].Policy {
			continue
		}
		body := slices.DeleteFunc(slices.Clone(file.Decls), func(d ast.Decl) bool {
			switch d.(type) {
			case *ast.Package, *ast.ImportDecl, *ast.LetClause:
				return true
			}
			return false
		})
		each(&ast.StructLit{Elts: body}, func(top *ast.Field) {
			switch cuex.LabelName(top) {
			case "$policy", "approvers", "rules":
			case "states":
				each(top.Value, func(state *ast.Field) {
					each(state.Value, func(f *ast.Field) {
						if cuex.LabelName(f) != "gate" {
							refuse(f)
						}
					})
				})
			default:
				refuse(top)
			}
		})
	}
}

// checkPolicyAdditions refuses a policy that adds a state, or alters a gate or a rule.
func (l *loader) checkPolicyAdditions(top object) {
	if !slices.ContainsFunc(l.Src.Files, func(f source.File) bool { return f.Policy }) {
		return
	}
	declaredBy := func(v cue.Value) (policy *ast.Field, base bool) {
		for _, f := range l.Origins(v) {
			if l.FileOf(f).Policy {
				policy = f
			} else if _, pattern := f.Label.(*ast.ListLit); !pattern {
				base = true
			}
		}
		return policy, base
	}
	var own []string
	states := fieldsOf(top.get("states"))
	for _, e := range states {
		if _, base := declaredBy(e.value); base {
			own = append(own, e.name)
		}
	}
	for _, e := range states {
		if policy, base := declaredBy(e.value); policy != nil && !base {
			hint := fault.Suggest(e.name, own)
			if hint == "" {
				hint = ejectHint
			}
			l.errs.Add(cuex.Position(policy.Pos()), hint, "unknown state %q: a policy file cannot add one", e.name)
		}
		if policy, base := declaredBy(cuex.Child(e.value, "gate")); policy != nil && base {
			l.errs.Add(cuex.Position(policy.Pos()), ejectHint, "state %q already has a gate, which a policy file cannot change", e.name)
		}
	}
	for _, e := range fieldsOf(top.get("rules")) {
		if policy, base := declaredBy(e.value); policy != nil && base {
			l.errs.Add(cuex.Position(policy.Pos()), ejectHint, "rule %q already exists, and a policy file cannot change it", e.name)
		}
	}
}
