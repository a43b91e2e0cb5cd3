package spec

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
)

// supplied names the top-level fields whose values come from the run.
// A spec's own declaration of one is its schema, and moves to "$name", so
// that no default is ever unified with stored data.
var supplied = []string{"input", "vars", "settings", "run"}

const (
	ownPackage = "lifecycle"
	ownImport  = "machine.local/" + ownPackage
)

// A program is a Source, or a slice of one, parsed and ready to evaluate.
type program struct {
	*evaluator
	files []*ast.File // in the order of Source.Files; nil where a slice needs none of it
	inst  *build.Instance

	mentioned map[mention]bool
}

func parseProgram(e *evaluator, src Source, opts ...parser.Option) (*program, error) {
	p := &program{evaluator: e, files: make([]*ast.File, len(src.Files))}
	packages := map[string]*build.Instance{}
	instance := func(name string) *build.Instance {
		if packages[name] == nil {
			packages[name] = newInstance(Module+"/"+name, name)
		}
		return packages[name]
	}
	p.inst = newInstance(ownImport, ownPackage)
	packages[""] = p.inst

	var errs Errors
	for i, f := range src.Files {
		if f.Text == "" {
			continue
		}
		file, err := parser.ParseFile(f.Name, f.Text, opts...)
		if err != nil {
			errs = append(errs, fromCUE(err, f.Name, "")...)
			continue
		}
		if f.Package == "" {
			joinPackage(file)
			moveSchemas(file.Decls, f.Policy)
		}
		p.files[i] = file
		if err := instance(f.Package).AddSyntax(file); err != nil {
			errs = append(errs, fromCUE(err, f.Name, "")...)
		}
	}
	for i, file := range p.files {
		if file == nil {
			continue
		}
		from := packages[src.Files[i].Package]
		for imp := range file.ImportSpecs() {
			importPath, _ := strconv.Unquote(imp.Path.Value)
			name, ours := strings.CutPrefix(importPath, Module+"/")
			if pkg := packages[name]; ours && name != "" && pkg != nil {
				from.Imports = append(from.Imports, pkg)
			} else if strings.Contains(importPath, ".") {
				errs.add(position(imp.Pos()), "a spec can import CUE's standard library and the packages of "+Module, "cannot import %q", importPath)
			}
		}
	}
	prelude := &ast.File{}
	for _, name := range supplied {
		prelude.Decls = append(prelude.Decls, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewIdent("_")})
	}
	for _, name := range []string{"$input", "$vars", "$settings", "$policy"} {
		prelude.Decls = append(prelude.Decls, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewStruct()})
	}
	joinPackage(prelude)
	p.inst.AddSyntax(prelude)
	return p, errs.orNil()
}

func newInstance(importPath, name string) *build.Instance {
	inst := build.NewContext().NewInstance("", nil)
	inst.ImportPath, inst.PkgName = importPath, name
	return inst
}

// joinPackage puts file in the lifecycle's package, so that the files of a
// folder see each other with or without a clause of their own.
func joinPackage(file *ast.File) {
	for _, d := range file.Decls {
		if clause, ok := d.(*ast.Package); ok {
			clause.Name.Name = ownPackage
			return
		}
	}
	file.Decls = slices.Insert(file.Decls, 0, ast.Decl(&ast.Package{Name: ast.NewIdent(ownPackage)}))
}

func moveSchemas(decls []ast.Decl, policy bool) {
	for _, d := range decls {
		if f, ok := d.(*ast.Field); ok {
			if name := labelName(f); slices.Contains(supplied, name) {
				if policy && name == "settings" {
					name = "policy"
				}
				f.Label = &ast.Ident{Name: "$" + name, NamePos: f.Label.Pos()}
				f.Constraint = token.ILLEGAL // vars? is the same as vars, but keeps the cue command off its first values
			}
		} else if body := declBody(d); body != nil {
			moveSchemas(body.Elts, policy)
		}
	}
}

// declBody is the struct that a comprehension or an embedding adds to its parent.
func declBody(d ast.Decl) *ast.StructLit {
	var body ast.Expr
	switch d := d.(type) {
	case *ast.Comprehension:
		body = d.Value
	case *ast.EmbedDecl:
		body = d.Expr
	}
	lit, _ := body.(*ast.StructLit)
	return lit
}

// labelName is f's label, or "" if that is computed or a pattern.
func labelName(f *ast.Field) string {
	name, _, _ := ast.LabelName(f.Label)
	return name
}

func child(v cue.Value, name string) cue.Value {
	return v.LookupPath(cue.MakePath(cue.Str(name)))
}

// elements lists v's elements even if some are in error, as an untaken branch may be.
func elements(v cue.Value) []cue.Value {
	var list []cue.Value
	for i := 0; ; i++ {
		e := v.LookupPath(cue.MakePath(cue.Index(i)))
		if !e.Exists() {
			return list
		}
		list = append(list, e)
	}
}
