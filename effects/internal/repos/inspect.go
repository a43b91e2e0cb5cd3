package repos

import (
	"context"
	"errors"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/machine"
)

type checkoutArgs struct {
	Dir         string `json:"dir"`
	Uncommitted bool   `json:"uncommitted"`
	Holder      string `json:"holder"`
}

type checkoutResult struct {
	Exists     bool   `json:"exists"`
	Problem    string `json:"problem"`
	Root       string `json:"root"`
	Top        bool   `json:"top"`
	Main       string `json:"main"`
	Branch     string `json:"branch"`
	Head       string `json:"head"`
	MainBranch string `json:"main_branch"`
	MainHead   string `json:"main_head"`
	Busy       string `json:"busy"`
	Empty      string `json:"empty,omitempty"`

	Uncommitted string `json:"uncommitted,omitempty"`
	Holder      string `json:"holder,omitempty"`
}

func gitCheckout(ctx context.Context, req machine.Request, with checkoutArgs) (checkoutResult, error) {
	dir := req.Path(with.Dir)
	out := checkoutResult{Exists: git.Exists(dir)}
	repo, err := intent.Repo(ctx, req, dir)
	var main *git.Repo
	if err == nil {
		main, err = repo.Main(ctx)
	}
	if err != nil {
		out.Problem, err = git.SplitProblem(err)
		return out, err
	}
	out.Root, out.Top, out.Main, out.Busy = repo.Root, git.Real(dir) == repo.Root, main.Root, repo.Busy()
	if out.Branch, out.Head, err = position(ctx, repo); err != nil {
		return out, err
	}
	submodules, err := repo.Submodules(ctx)
	if err != nil {
		return out, err
	}
	var empty []string
	for _, s := range submodules {
		if !repo.Filled(s) {
			empty = append(empty, s.Path)
		}
	}
	out.Empty = listing.Files(empty)
	if with.Uncommitted {
		paths, err := repo.Uncommitted(ctx)
		if out.Uncommitted = listing.Text(paths, 3); err != nil {
			return out, err
		}
	}
	if with.Holder != "" {
		if out.Holder, err = repo.CheckoutOf(ctx, with.Holder); err != nil {
			return out, err
		}
	}
	if out.MainBranch, out.MainHead = out.Branch, out.Head; main != repo {
		out.MainBranch, out.MainHead, err = position(ctx, main)
	}
	return out, err
}

func position(ctx context.Context, repo *git.Repo) (branch, head string, err error) {
	if branch, err = repo.Branch(ctx); err == nil {
		head, err = repo.Commit(ctx, "HEAD")
	}
	return branch, head, err
}

type fingerprintArgs struct {
	Dir    string    `json:"dir"`
	Ignore git.Paths `json:"ignore"`
}

type fingerprintResult struct {
	Tree   string            `json:"tree"`
	Head   string            `json:"head"`
	Nested map[string]string `json:"nested"`
	Clean  bool              `json:"clean"`
}

func gitFingerprint(ctx context.Context, req machine.Request, with fingerprintArgs) (fingerprintResult, error) {
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err := errors.Join(err, with.Ignore.Validate()); err != nil {
		return fingerprintResult{}, err
	}
	f, err := repo.Fingerprint(ctx, git.View{Ignore: with.Ignore})
	return fingerprintResult{f.Tree, f.Head, f.Nested, f.Clean}, err
}

type ancestryArgs struct {
	Dir      string `json:"dir"`
	Ancestor string `json:"ancestor"`
	Commit   string `json:"commit"`
}

type ancestryResult struct {
	Ancestor string `json:"ancestor"`
	Commit   string `json:"commit"`
	Holds    bool   `json:"holds"`
	Base     string `json:"base"`
	Ahead    int    `json:"ahead"`
	Differs  bool   `json:"differs"`
}

func gitAncestry(ctx context.Context, req machine.Request, with ancestryArgs) (out ancestryResult, err error) {
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err != nil {
		return out, err
	}
	if out.Ancestor, err = repo.Commit(ctx, with.Ancestor); err != nil {
		return out, err
	}
	if out.Commit, err = repo.Commit(ctx, with.Commit); err != nil || out.Commit == "" || out.Ancestor == "" {
		return out, err
	}
	if out.Base, err = repo.MergeBase(ctx, out.Ancestor, out.Commit); err != nil {
		return out, err
	}
	changes, err := repo.Diff(ctx, out.Ancestor, out.Commit)
	if err != nil {
		return out, err
	}
	out.Holds, out.Differs = out.Base == out.Ancestor, len(changes) > 0
	out.Ahead, err = repo.Ahead(ctx, out.Commit, out.Ancestor)
	return out, err
}
