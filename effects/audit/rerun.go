package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/machine/machine/effects/internal/checks"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// A repeater runs the checks of a record again, in a fresh clone.
type repeater struct {
	*auditor
	dir   string // holds the clone, and all that the checks make
	run   string
	clone *git.Repo
	reds  map[string]string // for each recorded list of red tests, the one that was seen now
}

// rerun repeats checks. It leaves out refused attempts, which
// prove nothing and often failed for want of something outside their tree.
func (a *auditor) rerun(ctx context.Context, rec *Record, recorded []Evidence) error {
	dir, err := os.MkdirTemp(a.scratch, "rerun-")
	if err != nil {
		return err
	}
	defer git.RemoveAll(dir)
	clone, err := a.repo.Clone(ctx, filepath.Join(dir, "clone"), a.commits[0])
	if err == nil {
		err = a.addPacks(ctx, clone, rec)
	}
	if err != nil {
		return err
	}
	r := repeater{a, dir, rec.Run, clone, map[string]string{}}
	for i, c := range recorded {
		if c.Refused {
			continue
		}
		now, err := r.repeat(ctx, c)
		if err == nil && now.verdict.String() == c.result.verdict.String() {
			err = r.compareNames(ctx, c, now)
		} else if err == nil {
			err = findingf(c.Entry, "a check that needs files from outside its tree must get them by its setup",
				"`%s` on the tree %.12s now %s\nrecorded: %s\nnow:      %s\n%s", c.Command, c.Tree, now.Ending, c.result.verdict, now.verdict, now.Output)
		}
		if err != nil {
			return err
		}
		recorded[i].Rerun = true
	}
	return nil
}

// compareNames finds fault if the tests are not those on record, unless their names differ on every run.
func (r repeater) compareNames(ctx context.Context, c Evidence, now checkResult) error {
	then, tests := c.result.Tests, now.Tests
	if then == nil || tests == nil {
		return nil
	}
	r.reds[then.RedList] = tests.RedList
	if then.summary() == tests.summary() {
		if then.names() == tests.names() {
			return nil
		}
		if again, err := r.repeat(ctx, c); err != nil || again.Tests != nil && again.Tests.names() != tests.names() {
			return err
		}
	}
	return findingf(c.Entry, "which tests run must not depend on anything outside the tree and its setup",
		"`%s` on the tree %.12s now runs other tests\nrecorded: %s\nnow:      %s", c.Command, c.Tree, then, tests)
}

// repeat runs a check as it was asked for, but in a checkout of the clone, whatever folders it names.
func (r repeater) repeat(ctx context.Context, c Evidence) (now checkResult, err error) {
	with := c.with
	set := func(value json.RawMessage, keys ...string) {
		var path []json.RawMessage
		for _, key := range keys {
			path = append(path, data.String(key))
		}
		if err == nil {
			with, err = data.Set(with, path, value)
		}
	}
	// The record holds a base without its history.
	setTree := func(rev string, keys ...string) {
		if tree, missing := r.clone.Tree(ctx, rev); rev != "" && missing == nil {
			set(data.String(tree), keys...)
		}
	}
	set(data.String(r.clone.Root), "dir")
	set(data.String(r.dir), "scratch")
	set(data.String(c.Tree), "tree")
	set(json.RawMessage("true"), "away")
	if clean := c.asked.Clean; clean != nil {
		set(data.String(r.repo.Root), "clean", "worktree") // lends what is carried
		setTree(clean.Base, "clean", "base")
	}
	if setTree(c.asked.Against.Base, "against", "base"); c.asked.Against.Red.List != "" {
		set(data.String(r.reds[c.asked.Against.Red.List]), "against", "red", "list")
	}
	var out json.RawMessage
	if err == nil {
		out, err = checks.Handlers()[checkEffect].Run(ctx, machine.Request{
			Run: r.run, Dir: r.clone.Root, With: with, Key: fmt.Sprint(c.Entry),
			StateDir: r.dir, RunDir: r.dir, Progress: r.Progress,
		})
	}
	if err == nil {
		err = json.Unmarshal(out, &now)
	}
	if err != nil {
		return now, fmt.Errorf("repeat the check of entry %d: %w", c.Entry, err)
	}
	return now, nil
}

// testNames is what a check says of its tests.
type testNames struct {
	Hash                                           string
	RedList                                        string `json:"red_list"`
	Passed                                         int
	Idle, Muted, Unshown                           bool
	Red, Unproved, Skips, Lost, Retired, Tolerated struct {
		Count int
		Text  string
	}
}

// names identifies the tests that a proof rests on: for a failure, the red ones alone.
func (t *testNames) names() string { return cmp.Or(t.RedList, t.Hash) }

// summary is what must be the same even if the names are not.
func (t *testNames) summary() string {
	if t.RedList != "" {
		return fmt.Sprint(t.Red.Count)
	}
	return fmt.Sprint(t.Passed, t.Idle, t.Muted, t.Unshown, t.Unproved.Count, t.Skips.Count, t.Lost.Count, t.Retired.Count, t.Tolerated.Count)
}

func (t *testNames) String() string {
	text := fmt.Sprintf("%d passed, in the list %.12s", t.Passed, t.names())
	for i, some := range []string{t.Red.Text, t.Unproved.Text, t.Skips.Text, t.Lost.Text, t.Retired.Text, t.Tolerated.Text} {
		if some != "" {
			text += "; " + []string{"red", "red, and not passed", "new, and skipped", "gone or skipped", "retired", "tolerated"}[i] + ": " + some
		}
	}
	return text
}
