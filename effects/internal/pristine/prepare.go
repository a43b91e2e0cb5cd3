package pristine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/effects/internal/git"
)

// A Plan says what a checkout is to hold.
type Plan struct {
	Rev  string // the tree or commit
	Tree string
	Base string // the tree of the work that has landed, on which this one builds

	// Recipe names what Make does. What another recipe made is not kept.
	Recipe string
	// Make adds what is not tracked, and reports whether that worked.
	Make func() (bool, error)
	// Settled reports whether Make depends on the manifests alone. It then need not run again.
	Settled func() (bool, error)

	Caches    []string // globs of folders whose tools know what in them is out of date
	Manifests []string // globs of the files that say what Make installs
	Tests     []string // globs of the files that Make makes nothing from
}

// A record says what Make left in a checkout.
type record struct {
	Recipe, Tree string
	Files        inventory
}

func (c *Checkout) recordFile() string { return filepath.Join(c.state, "record") }

// Prepare brings the checkout to a plan. It stops, with no error, if Make does not work.
func (c *Checkout) Prepare(ctx context.Context, p Plan) error {
	if err := c.restore(ctx, p.Rev); err != nil {
		return err
	}
	settled, err := p.Settled()
	if err != nil {
		return err
	}
	earlier, warm := c.stillGood(ctx, p, settled)
	intact, err := c.sweep(ctx, earlier, p.Caches)
	if err != nil {
		return err
	}
	now := record{p.Recipe, p.Tree, earlier}
	if !settled || !warm || !intact {
		ok, err := p.Make()
		// It may be one that cannot run twice.
		if !ok && err == nil && len(earlier) > 0 {
			if err = os.Remove(c.recordFile()); err == nil {
				return c.Prepare(ctx, p)
			}
		}
		if !ok || err != nil {
			return err
		}
		if now.Files, err = c.list(ctx, p.Caches); err != nil {
			return err
		}
		now.Files.markTrials(earlier, !settled && p.Tree != p.Base)
	}
	if err := c.origin.FillLike(ctx, c.Repo); err != nil {
		return err
	}
	text, _ := json.Marshal(now) // strings and numbers always encode
	return os.WriteFile(c.recordFile(), text, 0o666)
}

// restore puts the tracked files right, and empties the submodules. A checkout that resists is made anew.
func (c *Checkout) restore(ctx context.Context, rev string) error {
	c.Repo = c.origin.Unlisted(c.path, c.gitDir(), c.Lock)
	if c.Repo == nil || c.origin.Restore(ctx, c.Repo, rev) != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := errors.Join(c.remove(), c.origin.AddUnlisted(c.path, c.gitDir())); err != nil {
			return err
		}
		if c.Repo = c.origin.Unlisted(c.path, c.gitDir(), c.Lock); c.Repo == nil {
			return errors.New(c.path + " was removed while it was being made")
		}
		if err := c.origin.Restore(ctx, c.Repo, rev); err != nil {
			return err
		}
	}
	submodules, err := c.Submodules(ctx)
	for _, s := range submodules {
		dir := filepath.Join(c.Root, s.Path)
		err = errors.Join(err, git.RemoveAll(dir), os.Mkdir(dir, 0o777))
	}
	return err
}

// stillGood gives the files of an earlier Make that may stay, and whether there was one to build on.
func (c *Checkout) stillGood(ctx context.Context, p Plan, settled bool) (inventory, bool) {
	var last record
	text, err := os.ReadFile(c.recordFile())
	if err != nil || json.Unmarshal(text, &last) != nil || last.Recipe != p.Recipe {
		return nil, false
	}
	if len(last.Files) == 0 && !settled {
		return nil, true
	}
	changes, err := c.origin.Diff(ctx, last.Tree, p.Tree)
	// Nothing would take away what was made from a file that is gone.
	if err != nil || slices.ContainsFunc(changes, func(change git.Change) bool {
		return glob.Covers(p.Manifests, change.Path) || change.Deleted && !settled && !glob.Covers(p.Tests, change.Path)
	}) {
		return nil, false
	}
	for path, file := range last.Files {
		switch {
		// A second ln would put its link inside the folder that the first one leads to.
		case !settled && file.Mode&os.ModeSymlink != 0 && last.Files.outermost(path) == path:
			delete(last.Files, path)
		case file.Trial && last.Tree == p.Base:
			file.Trial = false
			last.Files[path] = file
		case file.Trial && last.Tree != p.Tree:
			delete(last.Files, path)
		}
	}
	return last.Files, true
}
