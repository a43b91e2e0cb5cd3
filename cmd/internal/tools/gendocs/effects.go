package main

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec"
)

const (
	effectsDir = "reference/effects/"
	generated  = "<!-- Generated from spec/effects by `make generate`. -->\n\n"
)

// A reference is one page of effects being written.
type reference struct {
	strings.Builder
	types map[string]*ast.Field // the schemas' named parts
	used  []string              // those that a table has named
}

// effectPages gives a page for each family of effects, and their index.
func effectPages() (map[string]string, error) {
	effects, types, err := schemas()
	if err != nil {
		return nil, err
	}
	members := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(effects)) {
		i := slices.IndexFunc(families, func(f family) bool { return f.has(name) })
		if i < 0 {
			return nil, fmt.Errorf("effect %s is in no family", name)
		} else if comment(effects[name]) == "" {
			return nil, fmt.Errorf("effect %s has no comment", name)
		}
		members[families[i].page] = append(members[families[i].page], name)
	}
	pages, index := map[string]string{}, generated+effectsIntro
	for _, f := range families {
		r := &reference{types: types}
		fmt.Fprintf(r, "%s# Effects: %s\n\n%s\n\n[The index](README.md) says how to ask for an effect, and how to read these tables.\n",
			generated, strings.ToLower(f.title), f.intro)
		index += fmt.Sprintf("\n## [%s](%s)\n\n| Effect | Does |\n|---|---|\n", f.title, f.page)
		for _, name := range members[f.page] {
			first, _, _ := strings.Cut(comment(effects[name]), ". ")
			index += fmt.Sprintf("| %s | %s |\n", link(f.page, name), cell(strings.TrimSuffix(first, ".")))
			r.effect(name, effects[name])
		}
		r.usedTypes()
		pages[effectsDir+f.page] = r.String()
	}
	pages[effectsDir+"README.md"] = index
	return pages, nil
}

// schemas reads the declarations of the effects, and of the named types that they use.
func schemas() (effects, types map[string]*ast.Field, err error) {
	effects, types = map[string]*ast.Field{}, map[string]*ast.Field{}
	r := &reference{types: types}
	files, _ := fs.Glob(spec.Shipped(), "effects/*.cue")
	for _, name := range files {
		text, _ := fs.ReadFile(spec.Shipped(), name)
		file, err := parser.ParseFile(name, text, parser.ParseComments)
		if err != nil {
			return nil, nil, err
		}
		for _, f := range r.fields(&ast.StructLit{Elts: file.Decls}) {
			if labelOf(f) != "effect" {
				types[labelOf(f)] = f
			} else if inner := r.fields(f.Value)[0]; labelOf(inner) != "" {
				ast.SetComments(inner, ast.Comments(f))
				effects[labelOf(inner)] = inner
			}
		}
	}
	return effects, types, nil
}

// usedTypes describes the types that the page has named, and those that they name in turn.
func (r *reference) usedTypes() {
	if len(r.used) > 0 {
		r.WriteString("\n## Types\n")
	}
	for i := 0; i < len(r.used); i++ {
		f := r.types[r.used[i]]
		fmt.Fprintf(r, "\n### `%s`\n", r.used[i])
		if text := comment(f); text != "" {
			fmt.Fprintf(r, "\n%s\n", text)
		}
		r.table("Field", f.Value)
	}
}

func (r *reference) effect(name string, f *ast.Field) {
	fmt.Fprintf(r, "\n## `%s`\n\n%s\n", name, comment(f))
	for _, part := range r.fields(f.Value) {
		if labelOf(part) == "binds" {
			fields := strings.NewReplacer(`"`, "`", "[", "", "]", "").Replace(oneLine(part.Value))
			fmt.Fprintf(r, "\nAs a gate's `bind`, it compares %s.\n", fields)
		} else {
			r.table("`"+labelOf(part)+"`", part.Value)
		}
	}
}

func (r *reference) table(heading string, e ast.Expr) {
	if len(r.fields(e)) > 0 {
		fmt.Fprintf(r, "\n| %s | Type | Meaning |\n|---|---|---|\n", heading)
		r.rows("", e)
	} else if _, isStruct := e.(*ast.StructLit); !isStruct {
		fmt.Fprintf(r, "\n`%s`\n", oneLine(e))
	}
}

func (r *reference) rows(prefix string, e ast.Expr) {
	for _, f := range r.fields(e) {
		name := prefix + labelOf(f)
		kind, inner, path := r.describe(f.Value)
		optional := map[token.Token]string{token.OPTION: "?"}[f.Constraint]
		fmt.Fprintf(r, "| `%s%s` | %s | %s |\n", name, optional, cell(kind), cell(comment(f)))
		r.rows(name+path, inner)
	}
}

// describe words a type. If it holds a struct that needs rows of its own, it gives that and the path to it.
func (r *reference) describe(e ast.Expr) (kind string, inner ast.Expr, path string) {
	within := func(container, step string, element ast.Expr) (string, ast.Expr, string) {
		kind, inner, path := r.describe(element)
		return container + " of " + kind, inner, step + path
	}
	switch e := e.(type) {
	case *ast.Ident:
		if r.types[e.Name] != nil {
			if !slices.Contains(r.used, e.Name) {
				r.used = append(r.used, e.Name)
			}
			return link("", e.Name), nil, ""
		}
	case *ast.ListLit:
		if len(e.Elts) == 1 {
			if rest, ok := e.Elts[0].(*ast.Ellipsis); ok && rest.Type != nil {
				return within("list", "[]", rest.Type)
			}
		}
	case *ast.StructLit:
		if fields := r.fields(e); len(fields) == 1 && labelOf(fields[0]) == "" {
			return within("map", ".*", fields[0].Value)
		} else if len(fields) > 0 {
			return "struct", e, "."
		}
	}
	return "`" + oneLine(e) + "`", nil, ""
}

// fields lists the fields of a struct, with those that it embeds.
func (r *reference) fields(e ast.Node) (fields []*ast.Field) {
	switch e := e.(type) {
	case *ast.Field:
		return []*ast.Field{e}
	case *ast.EmbedDecl:
		return r.fields(e.Expr)
	case *ast.Ident:
		if f := r.types[e.Name]; f != nil {
			return r.fields(f.Value)
		}
	case *ast.BinaryExpr:
		if e.Op == token.AND {
			return append(r.fields(e.X), r.fields(e.Y)...)
		}
	case *ast.StructLit:
		for _, d := range e.Elts {
			fields = append(fields, r.fields(d)...)
		}
	}
	return fields
}

func labelOf(f *ast.Field) string {
	name, _, _ := ast.LabelName(f.Label)
	return name
}

func comment(f *ast.Field) string {
	var words []string
	for _, group := range ast.Comments(f) {
		words = append(words, strings.Fields(group.Text())...)
	}
	return strings.Join(words, " ")
}

func oneLine(e ast.Expr) string {
	text, _ := format.Node(e) // it was parsed
	return strings.Join(strings.Fields(string(text)), " ")
}

func link(page, name string) string {
	return fmt.Sprintf("[`%s`](%s#%s)", name, page, strings.ToLower(strings.NewReplacer(".", "", "#", "").Replace(name)))
}

// cell escapes a bar, and outside code spans what Markdown would take for emphasis or a tag.
func cell(text string) string {
	spans := strings.Split(text, "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = strings.NewReplacer("*", `\*`, "<", `\<`).Replace(spans[i])
	}
	return strings.ReplaceAll(strings.Join(spans, "`"), "|", `\|`)
}
