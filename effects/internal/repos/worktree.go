package repos

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

type worktreeArgs struct {
	Dir    string `json:"dir"`
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	Fresh  bool   `json:"fresh"`
	Borrow bool   `json:"borrow"`
	Files  string `json:"files"`
}

type worktreeResult struct {
	Problem    string `json:"problem"`
	Path       string `json:"path"`
	Head       string `json:"head"`
	Created    bool   `json:"created"`
	Submodules bool   `json:"submodules,omitempty"`
}

func gitWorktree(ctx context.Context, req machine.Request, with worktreeArgs) (out worktreeResult, err error) {
	// The mark tells a retry that what it finds is its own doing.
	mark, err := intent.File(req, "worktrees")
	if err != nil {
		return out, err
	}
	out.Created = req.Retry && git.Exists(mark)
	main, err := openMain(ctx, req, with.Dir)
	if err == nil {
		out.Path = worktreePath(main, with.Path)
		w := git.Worktree{
			Path: out.Path, Branch: with.Branch, Base: cmp.Or(with.Base, "HEAD"), Fresh: with.Fresh && !out.Created,
			Creating: func() error {
				out.Created = true
				return os.WriteFile(mark, nil, 0o666)
			},
		}
		if out.Created {
			w.Aside = mark + ".unfinished"
		}
		if with.Borrow {
			err = borrow(ctx, req, w)
		} else if err = main.AddWorktree(ctx, w); err == nil && out.Created && with.Files != "" {
			err = layFiles(ctx, req, w.Path, with.Files, mark+".laid")
		}
	}
	if err == nil {
		out.Head, err = main.Tip(ctx, with.Branch)
		out.Submodules = git.Exists(filepath.Join(out.Path, ".gitmodules"))
	}
	out.Problem, err = git.SplitProblem(err)
	return out, err
}

func borrow(ctx context.Context, req machine.Request, w git.Worktree) error {
	repo, err := intent.Repo(ctx, req, w.Path)
	if err != nil {
		return err
	}
	return repo.Borrow(ctx, w)
}

// layFiles leaves a mark, so that a retry undoes no later edit.
func layFiles(ctx context.Context, req machine.Request, dir, files, mark string) error {
	repo, err := intent.Repo(ctx, req, dir)
	if err != nil || git.Exists(mark) {
		return err
	}
	tree, err := repo.Tree(ctx, files)
	if err == nil {
		err = repo.Lay(ctx, tree)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o666)
}

func openMain(ctx context.Context, req machine.Request, dir string) (*git.Repo, error) {
	repo, err := intent.Repo(ctx, req, dir)
	if err != nil {
		return nil, err
	}
	return repo.Main(ctx)
}

func worktreePath(main *git.Repo, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(main.Root, path)
	}
	return git.Real(filepath.Clean(path))
}

type cleanupArgs struct {
	Dir        string    `json:"dir"`
	Path       string    `json:"path"`
	Branch     string    `json:"branch"`
	Into       string    `json:"into"`
	Discard    bool      `json:"discard"`
	Rewind     string    `json:"rewind"`
	Landed     string    `json:"landed"`
	Ignore     git.Paths `json:"ignore"`
	Disposable []string  `json:"disposable"`
	Back       *string   `json:"back"`
}

type cleanupResult struct {
	Problem       string `json:"problem"`
	Removed       bool   `json:"removed"`
	BranchRemoved bool   `json:"branch_removed"`
	Saved         string `json:"saved"`
	Leftovers     string `json:"leftovers"`
}

func gitCleanup(ctx context.Context, req machine.Request, with cleanupArgs) (out cleanupResult, err error) {
	disposable := git.Paths{Globs: with.Disposable}
	main, err := openMain(ctx, req, with.Dir)
	if err := errors.Join(err, with.Ignore.Validate(), disposable.Validate()); err != nil {
		return out, err
	}
	c := git.Cleanup{
		Path: worktreePath(main, with.Path), Branch: with.Branch, Into: with.Into, Back: with.Back,
		Leftovers: filepath.Join(req.RunDir, "leftovers", req.Key), Ignore: with.Ignore, Disposable: disposable,
	}
	if with.Rewind != "" {
		if c.Rewind, err = main.MustCommit(ctx, with.Rewind); err != nil {
			return out, err
		}
	}
	if with.Landed != "" {
		if c.Landed, err = main.MustCommit(ctx, with.Landed); err == nil {
			err = main.Keep(ctx, git.RunRef(req.Run, "replaced", c.Landed), c.Landed)
		}
		if err != nil {
			return out, err
		}
	}
	if with.Discard {
		c.Save = git.RunRef(req.Run, "discarded", req.Key)
	}
	err = main.Clean(ctx, c)
	out.BranchRemoved = err == nil // that comes last
	if out.Problem, err = git.SplitProblem(err); err != nil {
		return out, err
	}
	out.Removed = !git.Exists(c.Path)
	if git.Exists(c.Leftovers) {
		out.Leftovers = c.Leftovers
	}
	if with.Discard {
		var saved string
		if saved, err = main.Commit(ctx, c.Save); saved != "" {
			out.Saved = c.Save
		}
	}
	return out, err
}
