package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A description has a line for each thing that an importer can rely on.
type description struct {
	module string
	names  map[*types.TypeName]string // by which importers know a type, wherever it is declared
	lines  []string
}

// describe gives the sorted lines of the module at dir.
func describe(dir string) ([]string, error) {
	all, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./...")
	if err != nil {
		return nil, err
	}
	d := &description{names: map[*types.TypeName]string{}}
	var exported []types.Object
	for _, p := range all {
		if len(p.Errors) > 0 {
			return nil, p.Errors[0]
		}
		if d.module = p.Module.Path; p.Name == "main" || strings.Contains(p.PkgPath+"/", "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if obj := p.Types.Scope().Lookup(name); obj.Exported() {
				exported = append(exported, obj)
				d.learnName(obj)
			}
		}
	}
	for _, obj := range exported {
		d.object(obj)
	}
	slices.Sort(d.lines)
	return slices.Compact(d.lines), nil
}

// learnName prefers an alias to the name that a type was declared with, since types move behind aliases.
func (d *description) learnName(obj types.Object) {
	name, isType := obj.(*types.TypeName)
	if named, ok := types.Unalias(obj.Type()).(*types.Named); ok && isType && name.IsAlias() {
		d.names[named.Obj()] = d.nameOf(obj)
	}
}

func (d *description) nameOf(obj types.Object) string {
	if obj.Pkg() == nil {
		return obj.Name()
	}
	return strings.TrimPrefix(obj.Pkg().Path(), d.module+"/") + "." + obj.Name()
}

func (d *description) add(format string, args ...any) {
	d.lines = append(d.lines, strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (d *description) object(obj types.Object) {
	switch name := d.nameOf(obj); obj := obj.(type) {
	case *types.Const:
		d.add("%s const %s = %s", name, d.text(obj.Type()), obj.Val().ExactString())
	case *types.Var:
		d.add("%s var %s", name, d.text(obj.Type()))
	case *types.Func:
		d.add("%s %s", name, d.text(obj.Type()))
	case *types.TypeName:
		d.namedType(name, obj.Type())
	}
}

func (d *description) namedType(name string, t types.Type) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		d.add("%s type struct", name)
		d.fields(name, s)
	} else {
		d.add("%s type %s", name, d.text(t.Underlying()))
	}
	if types.Comparable(t) {
		d.add("%s comparable", name)
	}
	for receiver, of := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for m := range types.NewMethodSet(of).Methods() {
			if m.Obj().Exported() {
				d.add("%s.%s %s method %s", name, m.Obj().Name(), receiver, d.text(m.Type()))
			}
		}
	}
}

// fields includes the tags, which decide a type's JSON.
func (d *description) fields(owner string, s *types.Struct) {
	for i := range s.NumFields() {
		f, kind := s.Field(i), "field"
		if f.Embedded() {
			kind = "embedded"
		}
		if f.Exported() {
			d.add("%s.%s %s %s %s", owner, f.Name(), kind, d.text(f.Type()), s.Tag(i))
		} else if inner, ok := f.Type().Underlying().(*types.Struct); ok && f.Embedded() {
			d.fields(owner, inner)
		}
	}
}

// text writes a type without the names of parameters, which no caller depends on.
func (d *description) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name, ok := d.names[t.Obj()]
		if !ok {
			name = d.nameOf(t.Obj())
		}
		if t.TypeArgs().Len() > 0 {
			name += "[" + d.list(slices.Collect(t.TypeArgs().Types())) + "]"
		}
		return name
	case *types.Pointer:
		return "*" + d.text(t.Elem())
	case *types.Slice:
		return "[]" + d.text(t.Elem())
	case *types.Map:
		return "map[" + d.text(t.Key()) + "]" + d.text(t.Elem())
	case *types.TypeParam:
		return fmt.Sprintf("$%d %s", t.Index(), d.text(t.Constraint()))
	case *types.Signature:
		params := d.tuple(t.Params())
		if t.Variadic() {
			params += "..."
		}
		return "func(" + params + ") (" + d.tuple(t.Results()) + ")"
	case *types.Interface: // one line for all methods, as a new one breaks those who implement it
		var methods []string
		for m := range t.Methods() {
			methods = append(methods, m.Name()+" "+d.text(m.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	default:
		return t.String()
	}
}

func (d *description) tuple(t *types.Tuple) string {
	var list []types.Type
	for v := range t.Variables() {
		list = append(list, v.Type())
	}
	return d.list(list)
}

func (d *description) list(list []types.Type) string {
	texts := make([]string, len(list))
	for i, t := range list {
		texts[i] = d.text(t)
	}
	return strings.Join(texts, ", ")
}
