package load

import (
	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
)

// circularFields finds each field that is computed from itself, as in `tries: tries + 1`, and gives that reference.
// One part of a struct or list may well read another, so those are left out.
func (l *loader) circularFields() map[*ast.Field]*ast.Ident {
	found := map[*ast.Field]*ast.Ident{}
	for _, id := range l.Refs {
		f, isValue := l.Parent[id.Node].(*ast.Field)
		if !isValue || f.Value != id.Node {
			continue
		}
		if _, isList := f.Value.(*ast.ListLit); isList {
			continue
		}
		for n := ast.Node(id); n != nil; n = l.Parent[n] {
			if _, isStruct := n.(*ast.StructLit); isStruct {
				break
			} else if n == id.Node {
				found[f] = id
			}
		}
	}
	return found
}

// checkCircular reports the fields of v that have nothing but themselves to get a value from.
func (l *loader) checkCircular(v cue.Value, what string) {
	if len(l.circular) == 0 {
		return
	}
	for _, e := range fieldsOf(v) {
		origins := l.Origins(e.value)
		if value, _ := e.value.Default(); len(origins) != 1 || l.circular[origins[0]] == nil || value.IsConcrete() && value.Err() == nil {
			continue
		}
		hint := "the nearest field of a name hides the others: write the whole path, or rename one"
		if what == "set" {
			hint = "its present value is vars." + e.name
		}
		l.errs.Add(cuex.Position(l.circular[origins[0]].Pos()), hint, "%s.%s is computed from itself", what, e.name)
	}
}
