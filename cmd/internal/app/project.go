package app

import (
	"os"
	"path/filepath"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/wholefile"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"

	_ "embed"
)

var (
	//go:embed starter/example.cue
	starterSpec string
	//go:embed starter/example.txtar
	starterScenario string
)

// Init writes a starter lifecycle and a scenario for it.
func (a App) Init() (*view.Files, error) {
	root, err := a.root()
	if err != nil {
		return nil, err
	}
	return a.create(filepath.Join(root, spec.Folder), []spec.File{
		{Name: "example.cue", Text: starterSpec},
		{Name: "tests/example.txtar", Text: starterScenario},
	}, "read them, then run `machine vet` and `machine test --cover`")
}

// Eject copies a built-in to the project.
func (a App) Eject(builtin string) (*view.Files, error) {
	root, err := a.root()
	if err != nil {
		return nil, err
	}
	files, err := spec.Eject(builtin)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(root, spec.Folder, builtin)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, a.taken(dir)
	}
	return a.create(dir, files, "edit the copy, then run `machine vet "+builtin+"`")
}

// create writes new files under dir. If one is there already, it writes none.
func (a App) create(dir string, files []spec.File, next string) (*view.Files, error) {
	out := &view.Files{Next: next}
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		if _, err := os.Lstat(path); err == nil {
			return nil, a.taken(path)
		}
		out.Files = append(out.Files, a.relative(path))
	}
	for i, f := range files {
		if err := wholefile.Put(filepath.Join(dir, f.Name), []byte(f.Text)); err != nil {
			for _, written := range files[:i] {
				os.Remove(filepath.Join(dir, written.Name))
			}
			return nil, err
		}
	}
	return out, nil
}

func (a App) taken(path string) error {
	return &machine.Error{Code: machine.Invalid, Message: a.relative(path) + " already exists, so nothing was written", Hint: "move it away to get a fresh copy"}
}
