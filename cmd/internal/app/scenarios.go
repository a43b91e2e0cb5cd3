package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/testscript"
)

// A Testing says which scenarios to run, and how.
type Testing struct {
	Paths  []string // default: .machine/tests
	Runner testscript.Runner
	Cover  bool
	Each   func(testscript.Result) // called as each one ends
}

// Test runs scenarios with this program and the project's specs.
func (a App) Test(ctx context.Context, t Testing) (*view.Tests, error) {
	root, err := a.root()
	if err != nil {
		return nil, err
	}
	files, err := a.findScenarios(root, t.Paths)
	if err != nil {
		return nil, &machine.Error{Code: machine.Invalid, Message: strings.ReplaceAll(err.Error(), a.Dir+"/", ""), Hint: "`machine init` writes a first scenario"}
	}
	if t.Runner.Program, err = os.Executable(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(root, spec.Folder)); err == nil {
		t.Runner.Specs = filepath.Join(root, spec.Folder)
	}
	out, failed := &view.Tests{}, 0
	for result := range t.Runner.RunAll(files) {
		if ctx.Err() != nil {
			return nil, errors.New("interrupted")
		}
		name := a.relative(result.File)
		if slices.ContainsFunc(t.Paths, filepath.IsAbs) {
			name = result.File
		}
		result.File, result.Log = name, strings.ReplaceAll(result.Log, result.File, name)
		if out.Scenarios = append(out.Scenarios, result); result.Failed {
			failed++
		}
		t.Each(result)
	}
	if t.Cover {
		out.Coverage, err = a.cover(root, out.Scenarios)
	}
	if failed > 0 {
		err = fmt.Errorf("%d of %d scenarios failed", failed, len(files))
	}
	out.Error = view.FailureOf(err)
	return out, err
}

func (a App) findScenarios(root string, names []string) ([]string, error) {
	paths := slices.Clone(names)
	if len(paths) == 0 {
		paths = []string{filepath.Join(root, spec.Folder, "tests")}
	}
	for i, name := range paths {
		paths[i] = a.path(name)
	}
	return testscript.Find(paths...)
}

// cover measures the project's own lifecycles, and the built-ins that a scenario ran.
func (a App) cover(root string, results []testscript.Result) (all []testscript.Coverage, err error) {
	project := os.DirFS(root)
	names := spec.Names(project)
	for _, result := range results {
		for _, b := range result.Taken {
			if slices.Contains(spec.Builtins(), b.Lifecycle) && !slices.Contains(names, b.Lifecycle) {
				names = append(names, b.Lifecycle)
			}
		}
	}
	for _, name := range names {
		sp, err := a.Lifecycle(name)
		if err != nil {
			return all, err
		}
		all = append(all, testscript.Cover(&sp.Graph, results))
	}
	return all, nil
}
