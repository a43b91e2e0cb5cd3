package spec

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
)

// Eject gives the files of a copy of a built-in, named from the copy's folder. The copy is a CUE
// module that holds the packages it imports, so the cue command reads what the loader reads.
func Eject(name string) ([]File, error) {
	if !slices.Contains(Builtins(), name) {
		return nil, fault("", choices(name, Builtins()), "no built-in lifecycle is called %q", name)
	}
	src, err := Named(shipped, name) // a project with no specs of its own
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
	module, err := fs.ReadFile(shipped, "cue.mod/module.cue")
	if err != nil {
		return nil, err
	}
	run, err := runSchema()
	return append(files,
		File{Name: "cue.mod/module.cue", Text: strings.Replace(string(module), Module, "machine.local/"+name, 1)},
		File{Name: "supplied.cue", Text: forTools("// What machine supplies, declared for the cue command and editors.\n" + run)},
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
		if f, ok := d.(*ast.Field); ok && labelName(f) == "vars" && f.Constraint == token.ILLEGAL {
			end := f.Label.End().Offset()
			text = text[:end] + "?" + text[end:]
		}
	}
	clause := "package " + ownPackage + "\n"
	if file.PackageName() != "" {
		return strings.Replace(text, "package "+file.PackageName()+"\n", clause, 1)
	}
	return clause + "\n" + text
}

func runSchema() (string, error) {
	text, _ := shipped.ReadFile("schema/schema.cue") // embedded, so it is there
	file, err := parser.ParseFile("", text, parser.ParseComments)
	if err != nil {
		return "", err
	}
	for _, d := range file.Decls {
		if f, ok := d.(*ast.Field); ok && labelName(f) == "#Run" {
			text, err := format.Node(f.Value)
			return fmt.Sprintf("run: %s\n", text), err
		}
	}
	return "", fmt.Errorf("the shipped schema has no #Run")
}
