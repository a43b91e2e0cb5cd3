package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/launch"
	"github.com/machine/machine/cmd/internal/setup"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
)

// A SetUp says what to install. What is nil stays as the project has it.
type SetUp struct {
	Harnesses    []string
	Skills       []string // lifecycles, or "all"
	Require, MCP *bool
}

func named(names []string) (list []harness.Harness) {
	return slices.DeleteFunc(slices.Clone(harness.All), func(h harness.Harness) bool { return !slices.Contains(names, h.Name) })
}

// SetUp installs the hooks and skills for some harnesses, and a policy if there is none.
// It plans for every harness before it writes anything, so that a bad file changes nothing.
func (a App) SetUp(ctx context.Context, want SetUp) (*view.Setup, error) {
	root, err := a.root()
	if err = cmp.Or(err, a.needGit(ctx)); err != nil {
		return nil, err
	}
	changes, err := a.planSetUp(root, want)
	if err != nil {
		return nil, err
	}
	out := &view.Setup{Changes: []view.Change{}, Next: []string{}}
	if a.onPath("machine") == "" {
		out.Notes = append(out.Notes, "the hooks call machine, which is not on PATH")
	}
	if policyFile(root) == "" {
		written, err := a.initPolicy(ctx, setup.Sealed)
		if f := view.FailureOf(err); f != nil {
			out.Notes = append(out.Notes, f.Lines()...)
		}
		if out.Policy = written; written != nil {
			out.Changes = append(out.Changes, view.Change{Action: string(setup.Written), Path: written.Files[0]})
			// A skill says which keys the policy leaves to a task.
			if changes, err = a.planSetUp(root, want); err != nil {
				return nil, err
			}
		}
	}
	if err := a.apply(root, changes, out); err != nil {
		return nil, err
	}
	if len(out.Changes) > 0 {
		out.Next = append(out.Next, "commit these files yourself, so that worktrees and teammates have them")
	}
	site, err := a.site(ctx)
	if err != nil {
		out.Notes = append(out.Notes, err.Error())
		return out, nil
	}
	for _, h := range named(want.Harnesses) {
		if err := a.grant(root, h, site, out); err != nil {
			out.Notes = append(out.Notes, err.Error())
		}
	}
	return out, nil
}

// grant says how to start h, and what it may then do.
func (a App) grant(root string, h harness.Harness, site launch.Site, out *view.Setup) error {
	options, _ := setup.Installed(h, root)
	site.MCP = options.MCP
	command, site := launch.Suited(h, site)
	line, err := launch.For(h, site)
	if err != nil {
		return err
	}
	out.Launches = append(out.Launches, view.Granted{Harness: h.Name, Command: command, Grants: line.Grants})
	for _, lack := range launch.Lacks(h, site) {
		out.Next = append(out.Next, h.Title+": "+lack.What+"; "+lack.Cure)
	}
	return nil
}

func (a App) planSetUp(root string, want SetUp) (changes []setup.Change, err error) {
	lib, err := a.library(root)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, h := range named(want.Harnesses) {
		planned, err := planHarness(lib, h, want, !slices.Contains(folders, h.Skills))
		if err != nil {
			return nil, err
		}
		changes, folders = append(changes, planned...), append(folders, h.Skills)
	}
	return changes, nil
}

func planHarness(lib *library, h harness.Harness, want SetUp, withSkills bool) ([]setup.Change, error) {
	skills, err := lib.choose(h.Skills, want.Skills)
	if err != nil {
		return nil, err
	}
	options, installed := setup.Installed(h, lib.root)
	if !installed { // a further harness is held to what the project requires
		for _, other := range harness.All {
			theirs, _ := setup.Installed(other, lib.root)
			options.Require = cmp.Or(options.Require, theirs.Require)
		}
	}
	if want.MCP != nil {
		options.MCP = *want.MCP
	}
	if want.Require != nil && !*want.Require || want.Require == nil && options.Require == "" {
		options.Require = ""
	} else if len(skills) > 0 {
		options.Require = lib.startLine(skills)
	}
	changes, err := setup.Install(h, lib.root, options)
	if err != nil {
		return nil, err
	}
	var more, former []setup.Change
	if withSkills {
		more, err = setup.Skills(filepath.Join(lib.root, h.Skills), skills)
	}
	if h.FormerSkills != "" && err == nil {
		former, err = setup.Skills(filepath.Join(lib.root, h.FormerSkills), nil)
	}
	return slices.Concat(changes, more, former), err
}

func (a App) apply(root string, changes []setup.Change, out *view.Setup) error {
	for _, c := range changes {
		if err := c.Apply(root); err != nil {
			return err
		}
		shown := view.Change{Action: string(c.Action), Path: a.relative(c.Path)}
		if c.Action == setup.Kept {
			shown.Why = "it has changes that machine did not make; delete it if you do not want them"
		}
		out.Changes = append(out.Changes, shown)
	}
	return nil
}

// TakeDown undoes SetUp. What another harness still uses stays.
func (a App) TakeDown(ctx context.Context, harnesses []string) (*view.Setup, error) {
	root, err := a.root()
	if err != nil {
		return nil, err
	}
	var inUse, folders []string
	for _, h := range harness.All {
		if _, installed := setup.Installed(h, root); installed && !slices.Contains(harnesses, h.Name) {
			inUse = append(inUse, realPath(root, h.Skills))
		}
	}
	site, noSite := a.site(ctx) // without one, no folder was made
	var changes []setup.Change
	plan := func(planned []setup.Change, failure error) {
		changes, err = append(changes, planned...), cmp.Or(err, failure)
	}
	for _, h := range named(harnesses) {
		plan(setup.Uninstall(h, root))
		if folders = append(folders, h.Skills); h.FormerSkills != "" {
			folders = append(folders, h.FormerSkills)
		}
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		if !slices.Contains(inUse, realPath(root, folder)) {
			plan(setup.Skills(filepath.Join(root, folder), nil))
		}
	}
	if file := policyFile(root); file != "" && inUse == nil {
		plan(setup.Generated(file, ""))
	}
	out := &view.Setup{Changes: []view.Change{}, Next: []string{}}
	if err != nil {
		return nil, err
	} else if err := a.apply(root, changes, out); err != nil {
		return nil, err
	} else if inUse != nil || noSite != nil {
		return out, nil
	}
	err = effects.PruneShared(ctx, root, site.Store, 0)
	for _, dir := range site.Folders {
		removeEmpty(dir, 2)
	}
	return out, err
}

// realPath follows links, since one folder of skills is often a link to another.
func realPath(root, name string) string {
	path, _ := filepath.EvalSymlinks(filepath.Join(root, name))
	return cmp.Or(path, filepath.Join(root, name))
}

// removeEmpty removes a folder that holds only empty ones, to some depth.
func removeEmpty(dir string, depth int) {
	entries, _ := os.ReadDir(dir) // what cannot be read stays
	for _, e := range entries {
		if e.IsDir() && depth > 0 && (depth < 2 || e.Name() == ".clean") {
			removeEmpty(filepath.Join(dir, e.Name()), depth-1)
		}
	}
	os.Remove(dir)
}
