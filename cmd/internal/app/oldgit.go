package app

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// The oldest git that has `merge-tree --write-tree` and `cat-file -z`.
const gitMajor, gitMinor = 2, 38

var installGit = fmt.Sprintf("install git %d.%d or later", gitMajor, gitMinor)

// gitVersion asks git for it, and reports whether it will do.
func (a App) gitVersion(ctx context.Context) (version string, fit bool, err error) {
	var major, minor int
	version, err = a.git(ctx, "version")
	fmt.Sscanf(version, "git version %d.%d", &major, &minor)
	return version, slices.Compare([]int{major, minor}, []int{gitMajor, gitMinor}) >= 0, err
}

// needGit refuses a git that is too old. One that will do is noted in the store's folder, if there is one,
// and is not asked again until its file changes. One that cannot be run is for whatever needs it to report.
func (a App) needGit(ctx context.Context) error {
	place, err := a.place()
	if err != nil {
		return err
	}
	path, _ := exec.LookPath("git")
	file, absent := os.Stat(path)
	if absent != nil {
		return nil
	}
	note := filepath.Join(place.State, "git-fit")
	identity := fmt.Sprintln(gitMajor, gitMinor, path, file.Size(), file.ModTime().UnixNano())
	if noted, _ := os.ReadFile(note); string(noted) == identity {
		return nil
	}
	if version, fit, err := a.gitVersion(ctx); fit {
		os.WriteFile(note, []byte(identity), 0o666) // without it, git is only asked again
	} else if err == nil {
		return &machine.Error{Code: machine.Invalid, Hint: "nothing was changed; " + installGit + ", first on PATH",
			Message: fmt.Sprintf("%s is %s, and machine needs %d.%d or later", path, version, gitMajor, gitMinor)}
	}
	return nil
}

// needGitFor is needGit for a step of a run, whose spec is read only if git will not do.
func (a App) needGitFor(ctx context.Context, r *machine.Runtime, run string) error {
	unfit := a.needGit(ctx)
	if unfit == nil {
		return nil
	}
	report, _ := r.Status(run) // the step says what is wrong with the run
	if sp, err := r.Pinned(report.Spec); err != nil || !usesGit(sp) {
		return nil
	}
	return unfit
}

// usesGit reports whether a spec has an effect that runs git, or that moves a run which may.
func usesGit(sp *spec.Spec) bool {
	var names []string
	for _, b := range sp.Blocks() {
		for _, e := range b.Do {
			names = append(names, e.Effect)
		}
	}
	for _, s := range sp.States {
		if s.Gate != nil && s.Gate.Bind != nil {
			names = append(names, s.Gate.Bind.Effect)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, "git.") || slices.Contains([]string{"check", "record", "run.start", "run.step"}, name)
	})
}
