package load

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/parser"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/shape"
	"github.com/machine/machine/spec/internal/source"
)

// readSchemas compiles the schemas of lifecycles and of effects, the host's own among them.
func (l *loader) readSchemas(r Request) error {
	packages := map[string]*build.Instance{}
	for _, f := range r.Schemas.Files {
		if packages[f.Package] == nil {
			packages[f.Package] = program.NewInstance(path.Join(source.Module, f.Package), f.Package)
		}
		file, err := parser.ParseFile(f.Name, f.Text)
		if err != nil {
			return fmt.Errorf("read a shipped schema: %w", err)
		}
		packages[f.Package].AddSyntax(file)
	}
	ctx := l.prog.Context
	l.schema, l.effects = ctx.BuildInstance(packages["schema"]), cuex.Child(ctx.BuildInstance(packages["effects"]), "effect")
	for _, name := range slices.Sorted(maps.Keys(r.Effects)) {
		what := "the schema of effect " + name
		if cuex.Child(l.effects, name).Exists() {
			return fault.New("", "give yours another name", "%s is that of a built-in one", what)
		}
		own := ctx.CompileString(r.Effects[name], cue.Filename("(effect "+name+")"))
		for _, e := range fieldsOf(own) {
			if known := []string{"with", "out", "binds"}; !slices.Contains(known, e.name) {
				return fault.New(cuex.Position(e.value.Pos()), fault.Choices(e.name, known), "unknown field %q in %s", e.name, what)
			}
		}
		l.effects = l.effects.FillPath(cue.MakePath(cue.Str(name)), own)
		if err := cmp.Or(own.Err(), cuex.Child(l.effects, name).Validate()); err != nil {
			return cuex.FromCUE(err, "", what)
		}
	}
	return nil
}

func (l *loader) definition(name string) shape.Shape {
	return shape.Of(l.schema.LookupPath(cue.MakePath(cue.Def(name))))
}

// members lists a definition's fields, working them out once.
func (l *loader) members(definition string) []shape.Member {
	if _, ok := l.shapes[definition]; !ok {
		l.shapes[definition] = shape.Shape{Named: l.definition(definition).Members()}
	}
	return l.shapes[definition].Named
}
