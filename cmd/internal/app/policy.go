package app

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/machine/machine/cmd/internal/policy"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// governed is the lifecycle that InitPolicy writes a policy for.
const governed = "task"

// InitPolicy writes a policy that suits the project, and tries it once. One that fails is kept, to be edited.
func (a App) InitPolicy(ctx context.Context) (*view.Policy, error) {
	if err := a.needGit(ctx); err != nil {
		return nil, err
	}
	return a.initPolicy(ctx, func(text string) string { return text })
}

// policyFile names the project's policy or its own copy of the lifecycle, or gives "".
func policyFile(root string) string {
	for _, name := range []string{governed, governed + ".cue"} {
		if _, err := os.Lstat(filepath.Join(root, spec.Folder, name)); err == nil {
			return filepath.Join(root, spec.Folder, name)
		}
	}
	return ""
}

func (a App) initPolicy(ctx context.Context, finish func(text string) string) (*view.Policy, error) {
	root, err := a.root()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(root, spec.Folder)
	if file := policyFile(root); file != "" {
		return nil, a.taken(file)
	}
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil {
		return nil, Invalid("%s is not in a git repository, which a task needs", root)
	}
	found, sought, err := policy.Detect(ctx, root)
	if err != nil {
		return nil, err
	} else if found.Oracle == "" {
		return nil, &machine.Error{
			Code: machine.Invalid, Message: fmt.Sprintf("found no way to run the tests of %s in %s", root, strings.Join(sought, ", ")),
			Hint: `write it yourself, in ` + a.relative(filepath.Join(dir, governed+".cue")) + `: settings: oracle: "./run-tests"`,
		}
	}
	place, err := a.place()
	if err != nil {
		return nil, err
	}
	builtin, err := vet(place, governed)
	if err != nil {
		return nil, err
	}
	var defaults struct {
		Pairs            json.RawMessage
		Protected, Carry []string
	}
	if err := json.Unmarshal(builtin.Settings, &defaults); err != nil {
		return nil, err
	}
	pairs, err := data.Parse(defaults.Pairs)
	if err != nil {
		return nil, err
	}
	var types []string
	for _, pair := range pairs {
		types = append(types, pair.Key)
	}
	files, err := a.create(dir, []spec.File{{Name: governed + ".cue", Text: finish(found.Text(types, defaults.Protected, defaults.Carry))}}, "")
	if err != nil {
		return nil, err
	}
	out := &view.Policy{Files: files.Files, Oracle: found.Oracle, Setup: found.Setup}
	err = a.tryPolicy(ctx, place, out)
	out.Error = view.FailureOf(err)
	return out, err
}

func (a App) tryPolicy(ctx context.Context, place machine.Place, out *view.Policy) error {
	sp, err := vet(place, governed)
	if err != nil {
		return err
	}
	t, err := policy.Try(ctx, sp.Settings, machine.Request{Dir: place.Root, StateDir: place.State, Progress: a.Progress})
	if err != nil {
		return fmt.Errorf("try the policy on the last commit: %w", err)
	}
	if out.Trial = t; t.Fit() {
		return nil
	}
	return refused("it ran on the last commit, in a clean checkout; edit "+out.Files[0]+" until its setup and oracle work there",
		"the oracle %s\n%s", t.Ending, t.Output)
}
