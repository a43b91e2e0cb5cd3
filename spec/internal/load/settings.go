package load

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/shape"
	"github.com/machine/machine/spec/internal/source"
	"github.com/machine/machine/spec/internal/syntax"
)

// readSettings makes the first evaluation, and so also meets the compiler's errors.
func (l *loader) readSettings(src source.Source) (program.Fact, error) {
	merged := program.Fact{Path: []string{"settings"}, Refs: []string{"$settings", "$policy"}}
	parts, err := l.prog.Pick([]program.Fact{merged, l.named(src)}, []string{"$settings"}, []string{"$policy"}, []string{"settings"})
	l.Index = syntax.New(src, l.prog)
	if err != nil {
		return merged, l.suggestReferences(err)
	}
	for _, file := range slices.DeleteFunc(slices.Clone(l.Files), func(f *ast.File) bool { return f == nil }) {
		if c := l.varyingComprehension(&ast.StructLit{Elts: file.Decls}); c != nil {
			return merged, fault.New(cuex.Position(c.Pos()), "use when instead", "the structure of the spec depends on run data")
		}
	}
	settings := l.settings(parts[0], parts[1], parts[2])
	if l.findSchemaHelpers(); slices.Contains(l.checks.WithHelpers, "settings") {
		settings.Refs = []string{"$settings"}
	}
	return settings, l.errs.Err()
}

// settings fixes the policy values, so that a step need not evaluate them again.
func (l *loader) settings(declared, policy, merged cue.Value) program.Fact {
	l.conform(policy, shape.Of(declared), "settings")
	l.shapes["settings"] = shape.Of(merged)
	raw, err := shape.Complete(merged, "settings")
	if errs, ok := err.(fault.Errors); ok && l.errs == nil {
		for _, e := range errs {
			// The message starts with the setting's path.
			at, _, _ := strings.Cut(strings.TrimPrefix(e.Message, "settings."), " ")
			where := cue.ParsePath(strings.TrimSuffix(at, ":"))
			e.Pos = l.ValuePos(policy.LookupPath(where))
			if e.Pos == "" {
				e.Pos = l.ValuePos(declared.LookupPath(where))
			}
			l.errs = append(l.errs, e)
		}
	}
	return program.Fact{Path: []string{"settings"}, JSON: raw}
}

// suggestReferences adds near spellings to the compiler's errors.
func (l *loader) suggestReferences(err error) error {
	errs, ok := err.(fault.Errors)
	if !ok {
		return err
	}
	known := slices.Clone(program.Supplied)
	for _, f := range l.Fields {
		known = append(known, cuex.LabelName(f))
	}
	for i, e := range errs {
		var name string
		if _, scanErr := fmt.Sscanf(e.Message, "reference %q not found", &name); scanErr == nil {
			errs[i].Hint = fault.Suggest(name, slices.DeleteFunc(slices.Clone(known), func(k string) bool { return k == name }))
			if name == "data" || name == "do" {
				errs[i].Hint = "declare " + name + " in the handler or state that reads it"
			} else if name == "out" {
				errs[i].Hint = "name the effect: do.NAME.out"
			} else if slices.Contains([]string{"list", "math", "path", "regexp", "strconv", "strings", "time"}, name) {
				errs[i].Hint = fmt.Sprintf("put import %q at the top of the file", name)
			}
		}
	}
	return errs
}
