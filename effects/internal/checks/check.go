// Package checks runs a shell line as evidence about a tree, and judges it by its tests.
package checks

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{"check": intent.Keeping(check)}
}

type checkArgs struct {
	Command  string              `json:"command"`
	Dir      string              `json:"dir"`
	Tree     string              `json:"tree"`
	Away     bool                `json:"away"`
	Scratch  string              `json:"scratch"`
	Setup    string              `json:"setup"`
	Ignore   git.Paths           `json:"ignore"`
	Timeout  proc.Timeout        `json:"timeout"`
	Expect   string              `json:"expect"`
	Patterns map[string][]string `json:"patterns"`
	Failures []string            `json:"failures"`
	Tolerate []string            `json:"tolerate"`
	Env      map[string]string   `json:"env"`
	Neutral  []string            `json:"neutral"`
	Names    *naming             `json:"names"`
	Clean    *cleaning           `json:"clean"`
	Against  *comparison         `json:"against"`
}

type checkResult struct {
	Command  string            `json:"command"`
	Tree     string            `json:"tree"`
	Exit     int               `json:"exit"`
	Outcome  string            `json:"outcome"`
	OK       bool              `json:"ok"`
	Ending   string            `json:"ending"`
	Output   string            `json:"output"`
	Log      string            `json:"log"`
	Found    bool              `json:"found"`
	Matched  map[string]bool   `json:"matched"`
	Failing  []string          `json:"failing"`
	Created  []string          `json:"created"`
	Modified []string          `json:"modified"`
	Made     map[string]string `json:"made,omitempty"`
	Borrowed string            `json:"borrowed,omitempty"`
	BySetup  string            `json:"by_setup,omitempty"`
	LeftOut  string            `json:"left_out,omitempty"`
	Tests    *testsResult      `json:"tests,omitempty"`
}

// A checker carries out one check effect.
type checker struct {
	checkArgs
	req        machine.Request
	repo, main *git.Repo // main is nil if there is none
	tree       string    // under test
	files      string    // starts the name of each of its files
	bases      map[string]*baseline

	runners map[string]string // those that can be asked, with what their variables hold
	set     []string          // the caller's variables that a person should know of
}

func check(ctx context.Context, req machine.Request, with checkArgs) (checkResult, error) {
	c := &checker{checkArgs: with, req: req, bases: map[string]*baseline{}}
	t, err := c.newTrial()
	if err := errors.Join(err, with.Ignore.Validate()); err != nil {
		return checkResult{}, err
	}
	c.repo, err = intent.Repo(ctx, req, with.Dir)
	if problem, err := git.SplitProblem(err); problem != "" || err != nil {
		t.exit, t.outcome, t.ending = 126, "unrunnable", "could not run: "+problem
		return c.result(t), err
	}
	if c.files, err = intent.File(req, "checks"); err != nil {
		return checkResult{}, err
	}
	c.main, _ = c.repo.Main(ctx)
	if err := c.pinTree(ctx); err != nil {
		return checkResult{}, err
	}
	if c.Names != nil {
		if err := c.survey(ctx); err != nil {
			return checkResult{}, err
		}
	}
	// The base comes first, so that the checkout is left as the next command wants it.
	if a := c.Against; a != nil && c.Names != nil && c.Away && a.Want != "fail" && a.Suite != "" {
		if _, err := c.base(ctx, a.Suite); err != nil {
			return checkResult{}, err
		}
	}
	if t, err = c.try(ctx, order{command: c.Command, rev: c.Tree, log: c.files + ".log", own: true}); err != nil {
		return checkResult{}, err
	}
	out := c.result(t)
	if out.Tests != nil {
		err = c.judge(ctx, t, &out)
	}
	if err == nil && out.Tests != nil && c.Away && c.Against != nil {
		err = c.shelve(t, out.OK)
	}
	if err == nil && c.Away && c.Clean != nil && !out.OK {
		if out.LeftOut = t.leftOut; t.outcome == "passed" {
			out.LeftOut, err = c.leftOut(ctx, t, "")
		}
	}
	return out, err
}

// result says how a trial went, before its tests are judged.
func (c *checker) result(t *trial) checkResult {
	failing := t.search.Names()
	out := checkResult{
		Command: c.Command, Tree: c.tree, Exit: t.exit, Outcome: t.outcome, Ending: t.ending, Output: t.output, Log: t.log,
		Found: t.search.Found, Matched: t.search.Matched, Failing: failing,
		Created: sorted(t.created), Modified: sorted(t.modified), Made: t.made, Borrowed: few(t.borrowed), BySetup: few(t.bySetup),
	}
	known := len(failing) > 0 && !t.search.MoreNames && !slices.ContainsFunc(failing, func(name string) bool {
		return !slices.ContainsFunc(c.Tolerate, func(t string) bool { return name == t || strings.HasPrefix(name, t+"/") })
	})
	if out.OK = t.outcome == "passed" || t.outcome == "failed" && known; out.OK && out.Exit != 0 {
		out.Ending += onlyKnown
	}
	if c.Names != nil {
		out.Tests = &testsResult{}
	}
	return out
}

const onlyKnown = ", failing only tests that are known to fail"

// pinTree settles what is under test. A retry must not take in what the first try left behind.
func (c *checker) pinTree(ctx context.Context) (err error) {
	pin := c.files + ".tree"
	if earlier, err := os.ReadFile(pin); err == nil && c.req.Retry {
		c.Tree = cmp.Or(c.Tree, string(earlier))
	}
	if c.Tree == "" {
		f, err := c.repo.Fingerprint(ctx, git.View{Ignore: c.Ignore})
		if err != nil {
			return err
		}
		c.Tree = f.Tree
		if err := os.WriteFile(pin, []byte(f.Tree), 0o666); err != nil {
			return err
		}
	}
	if c.tree, err = c.repo.Tree(ctx, c.Tree); err != nil {
		return err
	}
	return intent.KeepTree(ctx, c.req, c.repo, c.tree)
}

// sorted is never nil, which would be null in a result.
func sorted(paths []string) []string {
	return append([]string{}, slices.Sorted(slices.Values(paths))...)
}
