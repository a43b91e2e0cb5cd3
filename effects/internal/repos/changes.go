package repos

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

type changesArgs struct {
	Dir      string               `json:"dir"`
	Base     string               `json:"base"`
	Upstream string               `json:"upstream"`
	Tree     string               `json:"tree"`
	Branch   string               `json:"branch"`
	Ignore   git.Paths            `json:"ignore"`
	Sets     map[string]git.Paths `json:"sets"`
	Since    struct {
		Base string `json:"base"`
		Tree string `json:"tree"`
	} `json:"since"`
}

type changesResult struct {
	Problem string                   `json:"problem"`
	Missing bool                     `json:"missing"`
	Base    string                   `json:"base"`
	Head    string                   `json:"head"`
	Tree    string                   `json:"tree"`
	Paths   []string                 `json:"paths"`
	Sets    map[string]changeListing `json:"sets"`
	Since   map[string]changeListing `json:"since"`
	Lines   int                      `json:"lines"`
	Stat    string                   `json:"stat"`
}

func gitChanges(ctx context.Context, req machine.Request, with changesArgs) (changesResult, error) {
	var out changesResult
	changed, since, err := compare(ctx, req, with, &out)
	if err != nil {
		out = changesResult{Missing: !git.Exists(req.Path(with.Dir))}
		out.Problem, err = git.SplitProblem(err)
	}
	out.Paths, out.Sets, out.Since = listChanges(changed).Paths, sortInto(with.Sets, changed), sortInto(with.Sets, since)
	return out, err
}

// compare fills in the ids and sizes of out, and lists the changed files.
func compare(ctx context.Context, req machine.Request, with changesArgs, out *changesResult) (changed, since []git.Change, err error) {
	if err := with.Ignore.Validate(); err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(with.Sets)) {
		if err := with.Sets[name].Validate(); err != nil {
			return nil, nil, err
		}
	}
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err == nil && with.Branch != "" {
		err = repo.Require(ctx, req.Path(with.Dir), with.Branch)
	}
	if err == nil {
		err = findEnds(ctx, repo, with, out)
	}
	if err == nil {
		err = intent.KeepTree(ctx, req, repo, out.Tree)
	}
	if err == nil {
		out.Stat, out.Lines, err = repo.Stat(ctx, out.Base, out.Tree)
	}
	if err == nil && with.Since.Tree != "" {
		since, err = changedSince(ctx, repo, with, out)
	}
	if err != nil {
		return nil, nil, err
	}
	changed, err = repo.Diff(ctx, out.Base, out.Tree)
	return changed, since, err
}

// findEnds works out the two things to compare.
func findEnds(ctx context.Context, repo *git.Repo, with changesArgs, out *changesResult) (err error) {
	if out.Head, err = repo.MustCommit(ctx, "HEAD"); err != nil {
		return err
	}
	if out.Base = cmp.Or(with.Base, out.Head); out.Base != out.Head {
		if out.Base, err = repo.MustCommit(ctx, with.Base); err != nil && with.Upstream == "" {
			if tree, notTree := repo.Tree(ctx, with.Base); notTree == nil {
				out.Base, err = tree, nil
			}
		}
		if err != nil {
			return err
		}
	}
	if with.Upstream != "" {
		var commit string
		if with.Tree != "" {
			if commit, err = repo.Commit(ctx, with.Tree); err != nil {
				return err
			}
		}
		if out.Base, err = repo.Advance(ctx, out.Base, cmp.Or(commit, out.Head), with.Upstream); err != nil {
			return err
		}
	}
	base, err := repo.Tree(ctx, out.Base)
	if err != nil {
		return err
	}
	if with.Tree != "" {
		if out.Tree, err = repo.Tree(ctx, with.Tree); err == nil {
			out.Tree, err = repo.Graft(ctx, out.Tree, base, with.Ignore.Has)
		}
		return err
	}
	f, err := repo.Fingerprint(ctx, git.View{Ignore: with.Ignore, Base: base})
	if err == nil && len(f.Nested) > 0 {
		return git.Problem(fmt.Sprintf("no commit here can hold the work in the inner repository %s; commit it there and `git add` it, or remove it",
			listPaths(slices.Collect(maps.Keys(f.Nested))).Text))
	}
	out.Tree = f.Tree
	return err
}

// changedSince leaves out what only came with a newer base: files that the work has never touched.
func changedSince(ctx context.Context, repo *git.Repo, with changesArgs, now *changesResult) ([]git.Change, error) {
	then, err := repo.Tree(ctx, with.Since.Tree)
	if err != nil {
		return nil, err
	}
	since, err := repo.Diff(ctx, then, now.Tree)
	if err != nil || with.Since.Base == now.Base {
		return since, err
	}
	base, err := repo.Tree(ctx, with.Since.Base)
	if err != nil {
		return nil, err
	}
	touched := map[string]bool{}
	for _, ends := range [][2]string{{base, then}, {now.Base, now.Tree}} {
		paths, err := repo.Changed(ctx, ends[0], ends[1])
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			touched[path] = true
		}
	}
	return slices.DeleteFunc(since, func(c git.Change) bool { return !touched[c.Path] }), nil
}

func sortInto(sets map[string]git.Paths, changes []git.Change) map[string]changeListing {
	sorted := map[string]changeListing{}
	for name, set := range sets {
		sorted[name] = listChanges(slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return !set.Has(c.Path) }))
	}
	return sorted
}
