package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/testscript"
)

type testCmd struct {
	Paths   []string      `arg:"" optional:"" name:"path" sep:"none" help:"Scenarios, or folders of them. Default: .machine/tests/."`
	Update  bool          `help:"Rewrite the golden files that cmp finds different."`
	Cover   bool          `help:"List the branches that no scenario takes."`
	Verbose bool          `short:"v" help:"Show every line of every scenario."`
	Keep    bool          `help:"Keep the scratch folders, and name them."`
	Timeout time.Duration `default:"5m" help:"The limit for one scenario."`
}

func (testCmd) Help() string {
	return `Each scenario runs in a scratch git repository with a copy of your .machine/. Exits 1 if one fails.

Example:

	machine test --cover`
}

func (c testCmd) Run(a *app) error {
	root, err := a.root()
	if err != nil {
		return err
	}
	if len(c.Paths) == 0 {
		c.Paths = []string{relative(filepath.Join(root, spec.Folder, "tests"))}
	}
	files, err := testscript.Find(c.Paths...)
	if err != nil {
		return &machine.Error{Code: machine.Invalid, Message: err.Error(), Hint: "`machine init` writes a first scenario"}
	}
	runner := testscript.Runner{Update: c.Update, Verbose: c.Verbose, Keep: c.Keep, Timeout: c.Timeout}
	if runner.Program, err = os.Executable(); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(root, spec.Folder)); err == nil {
		runner.Specs = filepath.Join(root, spec.Folder)
	}

	var report struct {
		Scenarios []testscript.Result   `json:"scenarios"`
		Coverage  []testscript.Coverage `json:"coverage,omitempty"`
		Error     *failure              `json:"error,omitempty"`
	}
	failed := 0
	for result := range runner.RunAll(files) {
		if a.ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if report.Scenarios = append(report.Scenarios, result); result.Failed {
			failed++
		}
		if !a.json {
			c.show(a, result)
		}
	}
	if c.Cover {
		report.Coverage, err = a.cover(root, report.Scenarios)
	}
	if failed > 0 {
		err = fmt.Errorf("%d of %d scenarios failed", failed, len(files))
	}
	if report.Error = failureOf(err); a.json {
		a.printJSON(report)
		return err
	}
	for _, c := range report.Coverage {
		a.say("%s: %d of %d branches taken", c.Lifecycle, c.Branches-len(c.Untaken), c.Branches)
		for _, p := range c.Untaken {
			a.say("  never taken: %s (%s)", p.Branch, p.Pos)
		}
	}
	return err
}

func (c testCmd) show(a *app, result testscript.Result) {
	verdict := "ok  "
	if result.Failed {
		verdict = "FAIL"
	} else if result.Skipped {
		verdict = "skip"
	}
	a.say("%s %s", verdict, result.File)
	if result.Failed || result.Skipped || c.Verbose || c.Keep {
		a.say("%s", indent(result.Log))
	}
}

// cover measures the project's own lifecycles, and the built-ins that a scenario ran.
func (a *app) cover(root string, results []testscript.Result) (all []testscript.Coverage, err error) {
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
		sp, err := a.load(name)
		if err != nil {
			return all, err
		}
		all = append(all, testscript.Cover(&sp.Graph, results))
	}
	return all, nil
}
