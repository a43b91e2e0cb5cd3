package checks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/effects/internal/pristine"
	"github.com/machine/machine/effects/shellwalk"
)

// cleaning is the argument clean.
type cleaning struct {
	Base       string   `json:"base"`
	Worktree   string   `json:"worktree"`
	Carry      []string `json:"carry"`
	Caches     []string `json:"caches"`
	Manifests  []string `json:"manifests"`
	Tests      []string `json:"tests"`
	Installers []string `json:"installers"`
	Builds     string   `json:"builds"`
	Follows    bool     `json:"follows"`
	Holds      bool     `json:"holds"`
}

// inClean runs an order in a checkout that no worker has touched.
func (c *checker) inClean(ctx context.Context, o order) (t *trial, err error) {
	claim := pristine.Claim{Store: c.req.StateDir, Run: c.req.Run, Resume: o.own && c.Clean.Follows && !c.req.Retry}
	if c.Scratch != "" {
		claim.Pool = c.req.Path(c.Scratch)
	}
	if claim.Tree, err = c.repo.Tree(ctx, o.rev); err != nil {
		return nil, err
	}
	co, err := pristine.Take(c.repo, claim)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err == nil && o.own && c.Clean.Holds && t.outcome == "passed" {
			err = co.Hold(claim.Run, claim.Tree)
		} else {
			err = errors.Join(err, co.Release())
		}
	}()

	p := preparation{checker: c, order: o, checkout: co, tree: claim.Tree}
	s := site{lock: co.Lock}
	if co.Repo != nil {
		_, p.bySetup, err = c.differences(ctx, co.Repo)
	} else {
		s.reset = func() (*trial, error) { return p.prepare(ctx) }
		t, err = s.reset()
	}
	if t != nil && err == nil && o.own {
		t.leftOut, err = c.leftOut(ctx, t, co.Root)
	}
	if t != nil || err != nil {
		return t, err
	}
	s.Repo = co.Repo
	if t, err = c.runAt(ctx, s, o); err != nil {
		return nil, err
	}
	if t.borrowed = p.borrowed; o.own {
		err = c.noteChanges(ctx, t, co.Repo, p.bySetup)
	}
	if err == nil && o.own && t.outcome != "passed" {
		t.leftOut, err = c.leftOut(ctx, t, co.Root)
	}
	return t, err
}

// A preparation brings a clean checkout to one tree.
type preparation struct {
	*checker
	order    order
	checkout *pristine.Checkout
	tree     string

	borrowed []string // from the worktree
	bySetup  []string
}

// prepare gives a trial if setup fails.
func (p *preparation) prepare(ctx context.Context) (failed *trial, err error) {
	plan := pristine.Plan{Rev: p.order.rev, Tree: p.tree, Base: p.tree, Caches: p.Clean.Caches, Manifests: p.Clean.Manifests, Tests: p.Clean.Tests}
	if p.Clean.Base != "" {
		if plan.Base, err = p.repo.Tree(ctx, p.Clean.Base); err != nil {
			return nil, err
		}
	}
	if p.Setup != "" {
		plan.Recipe, plan.Settled = "setup "+p.Setup, p.onlyInstalls
		plan.Make = func() (ok bool, err error) {
			failed, p.bySetup, err = p.setUp(ctx, site{Repo: p.checkout.Repo, lock: p.checkout.Lock}, p.order)
			return failed == nil, err
		}
	} else {
		loan, err := p.borrow(ctx, plan.Base)
		if err != nil {
			return nil, err
		}
		plan.Recipe, plan.Manifests = loan.Recipe(plan.Caches), nil
		plan.Settled = func() (bool, error) { return true, nil }
		plan.Make = func() (bool, error) { return true, loan.CopyTo(ctx, p.checkout) }
	}
	err = p.checkout.Prepare(ctx, plan)
	return failed, err
}

// borrow prefers the main checkout's files, unless the work has changed what they are made from.
func (p *preparation) borrow(ctx context.Context, base string) (pristine.Loan, error) {
	var lenders []*git.Repo
	if p.main != nil {
		lenders = append(lenders, p.main)
	}
	worktree := p.worktree(ctx)
	if worktree == nil {
		return pristine.Borrow(ctx, p.Clean.Carry, lenders...)
	}
	changed, err := p.repo.Changed(ctx, base, p.tree)
	if err != nil {
		return nil, err
	}
	if lenders = append(lenders, worktree); slices.ContainsFunc(changed, git.Paths{Globs: p.Clean.Manifests}.Has) {
		slices.Reverse(lenders)
	}
	loan, err := pristine.Borrow(ctx, p.Clean.Carry, lenders...)
	p.borrowed = loan.From(worktree.Root)
	return loan, err
}

// worktree is nil if there is none, or it is gone.
func (c *checker) worktree(ctx context.Context) *git.Repo {
	if c.Clean.Worktree == "" {
		return nil
	}
	repo, _ := intent.Repo(ctx, c.req, c.Clean.Worktree)
	return repo
}

// onlyInstalls reports whether setup makes the same from the same manifests, whatever else has changed.
func (p *preparation) onlyInstalls() (bool, error) {
	installer, err := anyOf(p.Clean.Installers)
	if err != nil {
		return false, err
	}
	settled := true
	walker := shellwalk.Walker{Visit: func(s shellwalk.Statement) {
		if len(s.Writes) > 0 || len(s.Words) > 0 && !installer.MatchString(strings.Join(s.Words, " ")) {
			settled = false
		}
	}}
	if walker.Line(p.Setup) != nil || !settled || p.Clean.Builds == "" {
		return settled, nil
	}
	builds, err := anyOf([]string{p.Clean.Builds})
	entries, _ := os.ReadDir(p.checkout.Root)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return glob.Covers(p.Clean.Manifests, entry.Name()) && builds.MatchString(head(filepath.Join(p.checkout.Root, entry.Name())))
	}), err
}

// anyOf joins regular expressions. None match nothing.
func anyOf(exprs []string) (*regexp.Regexp, error) {
	if len(exprs) == 0 {
		return regexp.Compile(`[^\s\S]`)
	}
	return regexp.Compile("(?:" + strings.Join(exprs, ")|(?:") + ")")
}

// leftOut names the worktree's files that a clean checkout lacks. If that is still at root, setup may have made some.
func (c *checker) leftOut(ctx context.Context, t *trial, root string) (string, error) {
	worktree := c.worktree(ctx)
	if worktree == nil {
		return "", nil
	}
	entries, err := worktree.Ignored(ctx)
	if err != nil {
		return "", err
	}
	submodules, err := worktree.Submodules(ctx)
	for _, s := range submodules {
		if !worktree.Filled(s) {
			entries = append(entries, s.Path+"/")
		}
	}
	var names []string
	for _, entry := range append(entries, c.Ignore.Paths...) {
		if name := strings.TrimSuffix(entry, "/"); !slices.Contains(t.borrowed, name) && !slices.Contains(t.created, entry) {
			names = append(names, filesOf(worktree.Root, entry)...)
		}
	}
	return few(slices.DeleteFunc(names, func(name string) bool {
		// A folder that is there may still be empty, unless it is one that setup stands for.
		folder, isFolder := strings.CutSuffix(name, "/")
		made := root != "" && git.Exists(filepath.Join(root, name)) && (!isFolder || glob.Covers(c.Clean.Carry, folder))
		return made || glob.Covers(c.Ignore.Globs, name) || glob.Covers(c.Clean.Caches, name)
	})), err
}

// filesOf gives the files at entry, or entry itself if they are many.
func filesOf(root, entry string) (files []string) {
	const most = 5
	filepath.WalkDir(filepath.Join(root, entry), func(file string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files = append(files, file[len(root)+1:])
		}
		if len(files) > most {
			files = []string{entry}
			return filepath.SkipAll
		}
		return nil
	})
	return files
}

func few(names []string) string { return listing.Text(names, listing.Few) }
