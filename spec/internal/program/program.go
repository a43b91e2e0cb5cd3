// Package program parses a source, and evaluates parts of it with a run's data.
package program

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/source"
)

// Supplied names the top-level fields whose values come from the run.
// A spec's own declaration of one is its schema, and moves to "$name", so
// that no default is ever unified with stored data.
var Supplied = []string{"input", "vars", "settings", "run"}

// Named is the top-level field that lists, for settings alone, the states which policy files are about.
const Named = "$named"

const ownImport = "machine.local/" + source.OwnPackage

// A Program is a Source, or a slice of one, parsed and ready to evaluate.
type Program struct {
	*Session
	Files []*ast.File // in the order of Source.Files; nil where a slice needs none of it
	src   source.Source
	inst  *build.Instance
}

// Parse puts the lifecycle's own files in one package, and moves the schemas of the Supplied names.
func Parse(e *Session, src source.Source, opts ...parser.Option) (*Program, error) {
	p := &Program{Session: e, src: src, Files: make([]*ast.File, len(src.Files))}
	packages := map[string]*build.Instance{}
	instance := func(name string) *build.Instance {
		if packages[name] == nil {
			packages[name] = NewInstance(source.Module+"/"+name, name)
		}
		return packages[name]
	}
	p.inst = NewInstance(ownImport, source.OwnPackage)
	packages[""] = p.inst

	var errs fault.List
	for i, f := range src.Files {
		if f.Text == "" {
			continue
		}
		file, err := parser.ParseFile(f.Name, f.Text, opts...)
		if err != nil {
			errs = append(errs, cuex.FromCUE(err, f.Name, "")...)
			continue
		}
		if f.Package == "" {
			joinPackage(file)
			moveSchemas(file.Decls, f.Policy)
		}
		p.Files[i] = file
		if err := instance(f.Package).AddSyntax(file); err != nil {
			errs = append(errs, cuex.FromCUE(err, f.Name, "")...)
		}
	}
	for i, file := range p.Files {
		if file == nil {
			continue
		}
		from := packages[src.Files[i].Package]
		for imp := range file.ImportSpecs() {
			importPath, _ := strconv.Unquote(imp.Path.Value)
			name, ours := strings.CutPrefix(importPath, source.Module+"/")
			if pkg := packages[name]; ours && name != "" && pkg != nil {
				from.Imports = append(from.Imports, pkg)
			} else if strings.Contains(importPath, ".") {
				errs.Add(cuex.Position(imp.Pos()), "a spec can import CUE's standard library and the packages of "+source.Module, "cannot import %q", importPath)
			}
		}
	}
	prelude := &ast.File{}
	for _, name := range append([]string{Named}, Supplied...) {
		prelude.Decls = append(prelude.Decls, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewIdent("_")})
	}
	for _, name := range []string{"$input", "$vars", "$settings", "$policy"} {
		prelude.Decls = append(prelude.Decls, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewStruct()})
	}
	joinPackage(prelude)
	p.inst.AddSyntax(prelude)
	return p, errs.Err()
}

// NewInstance is an empty package.
func NewInstance(importPath, name string) *build.Instance {
	inst := build.NewContext().NewInstance("", nil)
	inst.ImportPath, inst.PkgName = importPath, name
	return inst
}

// joinPackage puts file in the lifecycle's package, so that the files of a
// folder see each other with or without a clause of their own.
func joinPackage(file *ast.File) {
	for _, d := range file.Decls {
		if clause, ok := d.(*ast.Package); ok {
			clause.Name.Name = source.OwnPackage
			return
		}
	}
	file.Decls = slices.Insert(file.Decls, 0, ast.Decl(&ast.Package{Name: ast.NewIdent(source.OwnPackage)}))
}

func moveSchemas(decls []ast.Decl, policy bool) {
	for _, d := range decls {
		if f, ok := d.(*ast.Field); ok {
			if name := cuex.LabelName(f); slices.Contains(Supplied, name) {
				if policy && name == "settings" {
					name = "policy"
				}
				f.Label = &ast.Ident{Name: "$" + name, NamePos: f.Label.Pos()}
				f.Constraint = token.ILLEGAL // vars? is the same as vars, but keeps the cue command off its first values
			}
		} else if body := cuex.DeclBody(d); body != nil {
			moveSchemas(body.Elts, policy)
		}
	}
}
