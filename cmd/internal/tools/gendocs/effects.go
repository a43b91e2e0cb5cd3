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

const effectsIntro = "<!-- Generated from spec/effects by `make generate`. -->\n\n# Effects\n\n" +
	"A spec asks for an effect with `do: NAME: {effect: \"…\", with: {…}}`, and reads its result at `do.NAME.out`; " +
	"see [the language](language.md#effects). A `?` marks a field that may be absent. Relative paths start from `run.dir`.\n\n"

// A reference is the page of effects being written.
type reference struct {
	strings.Builder
	types map[string]*ast.Field // the schemas' named parts
	used  []string              // those that a table has named
}

func effectsPage() (string, error) {
	r := &reference{types: map[string]*ast.Field{}}
	effects := map[string]*ast.Field{}
	files, _ := fs.Glob(spec.Shipped(), "effects/*.cue")
	for _, name := range files {
		text, _ := fs.ReadFile(spec.Shipped(), name)
		file, err := parser.ParseFile(name, text, parser.ParseComments)
		if err != nil {
			return "", err
		}
		for _, f := range r.fields(&ast.StructLit{Elts: file.Decls}) {
			if labelOf(f) != "effect" {
				r.types[labelOf(f)] = f
			} else if inner := r.fields(f.Value)[0]; labelOf(inner) != "" {
				ast.SetComments(inner, ast.Comments(f))
				effects[labelOf(inner)] = inner
			}
		}
	}
	names := slices.Sorted(maps.Keys(effects))
	r.WriteString(effectsIntro + "| Effect | Does |\n|---|---|\n")
	for _, name := range names {
		first, _, _ := strings.Cut(comment(effects[name]), ". ")
		fmt.Fprintf(r, "| %s | %s |\n", link(name), cell(strings.TrimSuffix(first, ".")))
	}
	for _, name := range names {
		if comment(effects[name]) == "" {
			return "", fmt.Errorf("effect %s has no comment", name)
		}
		r.effect(name, effects[name])
	}
	r.WriteString("\n## Shared types\n")
	for i := 0; i < len(r.used); i++ {
		f := r.types[r.used[i]]
		fmt.Fprintf(r, "\n### `%s`\n", r.used[i])
		if text := comment(f); text != "" {
			fmt.Fprintf(r, "\n%s\n", text)
		}
		r.table("Field", f.Value)
	}
	return r.String(), nil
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
			return link(e.Name), nil, ""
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

func link(name string) string {
	return fmt.Sprintf("[`%s`](#%s)", name, strings.ToLower(strings.NewReplacer(".", "", "#", "").Replace(name)))
}

// cell escapes a bar, and outside code spans what Markdown would take for emphasis or a tag.
func cell(text string) string {
	spans := strings.Split(text, "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = strings.NewReplacer("*", `\*`, "<", `\<`).Replace(spans[i])
	}
	return strings.ReplaceAll(strings.Join(spans, "`"), "|", `\|`)
}
