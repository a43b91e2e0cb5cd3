package program

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"
	"github.com/tidwall/gjson"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/source"
)

// A Session is a CUE context and what has been compiled in it.
type Session struct {
	Context  *cue.Context
	compiled map[string]*build.Instance // run data, by its JSON
}

// NewSession starts empty. A session never frees what was built in it.
func NewSession() *Session {
	// With structure sharing, CUE can miss the fields behind a chain of references that it has not yet evaluated.
	ctx := cuecontext.New(cuecontext.CUE_DEBUG("sharing=false"))
	return &Session{Context: ctx, compiled: map[string]*build.Instance{}}
}

// A Fact is a value that the run supplies at a path of the spec.
type Fact struct {
	Path []string
	JSON json.RawMessage
	Refs []string // top-level fields that it is unified with; with these, JSON may be nil
}

// Pick evaluates the given paths of the spec, unified with facts, in their order. The spec is
// an import of the expression, so CUE evaluates only what those paths need.
// A label that starts with # names a definition.
func (p *Program) Pick(facts []Fact, paths ...[]string) ([]cue.Value, error) {
	_, values, err := p.pick(facts, paths)
	return values, err
}

// pick also gives a struct of some further declarations, which may use [at].
func (p *Program) pick(facts []Fact, paths [][]string, more ...ast.Decl) (cue.Value, []cue.Value, error) {
	known, imports := ast.NewStruct(), []*build.Instance{p.inst}
	for _, f := range facts {
		var value ast.Expr
		if f.Refs == nil || f.JSON != nil {
			parsed, err := cuex.ParseJSON(f.JSON)
			if err != nil {
				return cue.Value{}, nil, err
			}
			value = p.factExpr(parsed, &imports, 1)
		}
		for _, name := range f.Refs {
			known.Elts = append(known.Elts, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewIdent("_")})
			if value == nil {
				value = ast.NewIdent(name)
			} else {
				value = ast.NewBinExpr(token.AND, value, ast.NewIdent(name))
			}
		}
		for _, label := range slices.Backward(f.Path[1:]) {
			value = ast.NewStruct(ast.NewString(label), value)
		}
		known.Elts = append(known.Elts, field(f.Path[0], value))
	}
	picked := &ast.StructLit{Elts: more}
	for i, path := range paths {
		picked.Elts = append(picked.Elts, field(strconv.Itoa(i), at(path)))
	}
	// A field or a let of the file would be evaluated whole; one of an inline struct is not.
	inline := ast.NewStruct(ast.NewIdent("whole"), ast.NewBinExpr(token.AND, ast.NewIdent(source.OwnPackage), known), ast.NewIdent("picked"), picked)
	file := &ast.File{Decls: []ast.Decl{importAll(imports), &ast.EmbedDecl{Expr: ast.NewSel(inline, "picked")}}}
	inst := NewInstance("", "")
	inst.Imports = imports
	inst.AddSyntax(file)
	root := p.Context.BuildInstance(inst)
	if inst.Err != nil {
		return root, nil, cuex.FromCUE(inst.Err, "", "")
	}
	values := make([]cue.Value, len(paths))
	for i := range paths {
		values[i] = cuex.Child(root, strconv.Itoa(i))
	}
	return root, values, nil
}

func field(name string, value ast.Expr) *ast.Field {
	return &ast.Field{Label: ast.NewString(name), Value: value}
}

// at stands for the value at a path of the spec.
func at(path []string) ast.Expr {
	var expr ast.Expr = ast.NewIdent("whole")
	for _, label := range path {
		if strings.HasPrefix(label, "#") {
			expr = ast.NewSel(expr, label)
		} else {
			expr = &ast.IndexExpr{X: expr, Index: ast.NewString(label)}
		}
	}
	return expr
}

// largeFact is the size from which JSON is worth sparing the compiler.
const largeFact = 200

// factExpr stands for v. A step picks several times with much the same
// data, so a large value, split to the given depth, is compiled once and imported.
func (e *Session) factExpr(v gjson.Result, imports *[]*build.Instance, depth int) ast.Expr {
	if len(v.Raw) < largeFact {
		return cuex.Expr(v)
	}
	inst := e.compiled[v.Raw]
	if inst == nil {
		inst = NewInstance("", fmt.Sprint("fact", len(e.compiled)))
		inst.ImportPath = "machine.local/" + inst.PkgName
		e.compiled[v.Raw] = inst
		value := &ast.Field{Label: ast.NewIdent("value")}
		if depth > 0 && v.IsObject() {
			value.Value = cuex.Struct(v, func(member gjson.Result) ast.Expr { return e.factExpr(member, &inst.Imports, depth-1) })
		} else {
			value.Value = cuex.Expr(v)
		}
		file := &ast.File{Decls: []ast.Decl{&ast.Package{Name: ast.NewIdent(inst.PkgName)}, importAll(inst.Imports), value}}
		if inst.Imports == nil {
			inst.Files = []*ast.File{file} // it has no names to resolve
		} else {
			inst.AddSyntax(file)
		}
	}
	if !slices.Contains(*imports, inst) {
		*imports = append(*imports, inst)
	}
	return ast.NewSel(ast.NewIdent(inst.PkgName), "value")
}

func importAll(instances []*build.Instance) *ast.ImportDecl {
	decl := &ast.ImportDecl{}
	for _, inst := range instances {
		decl.Specs = append(decl.Specs, ast.NewImport(nil, inst.ImportPath))
	}
	return decl
}
