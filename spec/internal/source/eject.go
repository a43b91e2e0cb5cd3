package source

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
)

// Eject gives the files of a copy of a built-in, named from the copy's folder. The copy is a CUE
// module that holds the packages it imports, so the cue command reads what the loader reads.
func (sh Shelf) Eject(name string) ([]File, error) {
	if !slices.Contains(sh.Builtins(), name) {
		return nil, fault.New("", fault.Choices(name, sh.Builtins()), "no built-in lifecycle is called %q", name)
	}
	src, err := sh.Named(sh.Shipped, name) // a project with no specs of its own
	if err != nil {
		return nil, err
	}
	var files []File
	for _, f := range src.Files {
		if f.Package != "" {
			files = append(files, File{Name: path.Join(copies, f.Package, path.Base(f.Name)), Text: f.Text})
		} else {
			files = append(files, File{Name: path.Base(f.Name), Text: forTools(f.Text)})
		}
	}
	module, err := fs.ReadFile(sh.Shipped, "cue.mod/module.cue")
	if err != nil {
		return nil, err
	}
	run, err := sh.runSchema()
	return append(files,
		File{Name: "cue.mod/module.cue", Text: strings.Replace(string(module), Module, "machine.local/"+name, 1)},
		File{Name: "supplied.cue", Text: forTools("// What machine supplies, declared for the cue command and editors.\n" + run + "$named: [...string]\n$policy: {...}\n")},
	), err
}

// forTools fits one of a lifecycle's own files for the cue command, which reads a file with no package
// clause alone, and would evaluate every state with the first values of vars unless that is optional.
func forTools(text string) string {
	file, err := parser.ParseFile("", text)
	if err != nil {
		return text
	}
	for _, d := range slices.Backward(file.Decls) {
		if f, ok := d.(*ast.Field); ok && cuex.LabelName(f) == "vars" && f.Constraint == token.ILLEGAL {
			end := f.Label.End().Offset()
			text = text[:end] + "?" + text[end:]
		}
	}
	clause := "package " + OwnPackage + "\n"
	if file.PackageName() != "" {
		return strings.Replace(text, "package "+file.PackageName()+"\n", clause, 1)
	}
	return clause + "\n" + text
}

func (sh Shelf) runSchema() (string, error) {
	text, _ := fs.ReadFile(sh.Shipped, "schema/schema.cue") // embedded, so it is there
	file, err := parser.ParseFile("", text, parser.ParseComments)
	if err != nil {
		return "", err
	}
	for _, d := range file.Decls {
		if f, ok := d.(*ast.Field); ok && cuex.LabelName(f) == "#Run" {
			text, err := format.Node(f.Value)
			return fmt.Sprintf("run: %s\n", text), err
		}
	}
	return "", fmt.Errorf("the shipped schema has no #Run")
}
