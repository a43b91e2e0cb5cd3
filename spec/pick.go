package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/data"
)

// An evaluator is a CUE context and what has been compiled in it.
type evaluator struct {
	ctx      *cue.Context
	programs map[string]*program        // by their roots
	compiled map[string]*build.Instance // run data, by its JSON
	objects  map[string]data.Object     // likewise
	picks    int
}

// maxPicks bounds an evaluator's life: a context never frees what was built in it.
const maxPicks = 64

func newEvaluator() *evaluator {
	// With structure sharing, CUE can miss the fields behind a chain of references that it has not yet evaluated.
	ctx := cuecontext.New(cuecontext.CUE_DEBUG("sharing=false"))
	return &evaluator{ctx: ctx, programs: map[string]*program{}, compiled: map[string]*build.Instance{}, objects: map[string]data.Object{}}
}

// A fact is a value that the run supplies at a path of the spec.
type fact struct {
	path []string
	json json.RawMessage
	refs []string // instead of json: the unification of these top-level fields
}

// pick evaluates the given paths of the spec, unified with facts. The spec is
// an import of the expression, so CUE evaluates only what those paths need.
func (p *program) pick(facts []fact, paths ...[]string) ([]cue.Value, error) {
	known, imports := ast.NewStruct(), []*build.Instance{p.inst}
	for _, f := range facts {
		var value ast.Expr
		if f.refs == nil {
			var err error
			if value, err = p.factExpr(f.json, &imports, 1); err != nil {
				return nil, err
			}
		}
		for _, name := range f.refs {
			known.Elts = append(known.Elts, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewIdent("_")})
			if value == nil {
				value = ast.NewIdent(name)
			} else {
				value = ast.NewBinExpr(token.AND, value, ast.NewIdent(name))
			}
		}
		for _, label := range slices.Backward(f.path[1:]) {
			value = ast.NewStruct(ast.NewString(label), value)
		}
		known.Elts = append(known.Elts, &ast.Field{Label: ast.NewString(f.path[0]), Value: value})
	}
	picked := ast.NewStruct()
	for i, path := range paths {
		var expr ast.Expr = ast.NewIdent("whole")
		for _, label := range path {
			expr = &ast.IndexExpr{X: expr, Index: ast.NewString(label)}
		}
		picked.Elts = append(picked.Elts, &ast.Field{Label: ast.NewString(strconv.Itoa(i)), Value: expr})
	}
	// A field or a let of the file would be evaluated whole; one of an inline struct is not.
	inline := ast.NewStruct(ast.NewIdent("whole"), ast.NewBinExpr(token.AND, ast.NewIdent(ownPackage), known), ast.NewIdent("picked"), picked)
	file := &ast.File{Decls: []ast.Decl{importAll(imports), &ast.EmbedDecl{Expr: ast.NewSel(inline, "picked")}}}
	inst := newInstance("", "")
	inst.Imports = imports
	inst.AddSyntax(file)
	defer Evaluating()()
	root := p.ctx.BuildInstance(inst)
	if inst.Err != nil {
		return nil, fromCUE(inst.Err, "", "")
	}
	values := make([]cue.Value, len(paths))
	for i := range paths {
		values[i] = child(root, strconv.Itoa(i))
	}
	return values, nil
}

// largeFact is the size from which JSON is worth sparing the compiler.
const largeFact = 200

// split is data.Parse, once for each object.
func (e *evaluator) split(raw json.RawMessage) (fields data.Object, err error) {
	if fields = e.objects[string(raw)]; fields == nil {
		fields, err = data.Parse(raw)
		e.objects[string(raw)] = fields
	}
	return fields, err
}

// factExpr stands for raw. A step picks several times with much the same
// data, so a large value, split to the given depth, is compiled once and imported.
func (e *evaluator) factExpr(raw json.RawMessage, imports *[]*build.Instance, depth int) (ast.Expr, error) {
	if len(raw) < largeFact {
		return jsonExpr(raw)
	}
	inst := e.compiled[string(raw)]
	if inst == nil {
		inst = newInstance("", fmt.Sprint("fact", len(e.compiled)))
		inst.ImportPath = "machine.local/" + inst.PkgName
		e.compiled[string(raw)] = inst
		value, err := e.splitExpr(raw, &inst.Imports, depth)
		if err != nil {
			delete(e.compiled, string(raw))
			return nil, err
		}
		inst.AddSyntax(&ast.File{Decls: []ast.Decl{&ast.Package{Name: ast.NewIdent(inst.PkgName)}, importAll(inst.Imports), &ast.Field{Label: ast.NewIdent("value"), Value: value}}})
	}
	if !slices.Contains(*imports, inst) {
		*imports = append(*imports, inst)
	}
	return ast.NewSel(ast.NewIdent(inst.PkgName), "value"), nil
}

func (e *evaluator) splitExpr(raw json.RawMessage, imports *[]*build.Instance, depth int) (ast.Expr, error) {
	if depth == 0 || raw[0] != '{' {
		return jsonExpr(raw)
	}
	fields, err := data.Parse(raw)
	lit := ast.NewStruct()
	for _, m := range fields {
		value, err := e.factExpr(m.Value, imports, depth-1)
		if err != nil {
			return nil, err
		}
		lit.Elts = append(lit.Elts, &ast.Field{Label: ast.NewString(m.Key), Value: value})
	}
	return lit, err
}

func importAll(instances []*build.Instance) *ast.ImportDecl {
	decl := &ast.ImportDecl{}
	for _, inst := range instances {
		decl.Specs = append(decl.Specs, ast.NewImport(nil, inst.ImportPath))
	}
	return decl
}

// jsonExpr parses JSON, which is CUE without references or interpolation.
func jsonExpr(raw json.RawMessage) (ast.Expr, error) {
	if len(raw) == 0 {
		return ast.NewStruct(), nil
	}
	if !json.Valid(raw) {
		return nil, fmt.Errorf("run data is not JSON: %.40q", raw)
	}
	// CUE's scanner refuses a byte order mark even inside a string.
	return parser.ParseExpr("", bytes.ReplaceAll(raw, []byte("\ufeff"), []byte(`\ufeff`)))
}
