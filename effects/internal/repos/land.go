package repos

import (
	"context"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

type mergeArgs struct {
	Dir     string `json:"dir"`
	Branch  string `json:"branch"`
	Commit  string `json:"commit"`
	Message string `json:"message"`
	Base    string `json:"base"`
	Dry     bool   `json:"dry"`
}

type mergeResult struct {
	Status    string      `json:"status"`
	Onto      string      `json:"onto"`
	Commit    string      `json:"commit"`
	Tree      string      `json:"tree"`
	Conflicts pathListing `json:"conflicts"`
}

func gitMerge(ctx context.Context, req machine.Request, with mergeArgs) (mergeResult, error) {
	out := mergeResult{Conflicts: listPaths(nil)}
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err != nil {
		return out, err
	}
	if out.Onto, err = repo.Tip(ctx, with.Branch); err != nil {
		return out, err
	}
	commit, err := repo.MustCommit(ctx, with.Commit)
	if err != nil {
		return out, err
	}
	shared, err := repo.MergeBase(ctx, out.Onto, commit)
	if err != nil {
		return out, err
	}
	intact := true
	if with.Base != "" && with.Base != shared {
		if intact, err = holds(ctx, repo, out.Onto, with.Base); err != nil {
			return out, err
		}
	}
	switch {
	case shared == commit:
		out.Status, out.Commit = "contained", out.Onto
	case !intact:
		out.Status = "rewound"
		return out, nil
	case shared == out.Onto:
		out.Status, out.Commit = "forward", commit
	default:
		tree, conflicts, err := repo.MergeTrees(ctx, out.Onto, commit)
		if err != nil || tree == "" {
			out.Status, out.Conflicts = "conflict", listPaths(conflicts)
			return out, err
		}
		if out.Status, out.Tree = "merged", tree; with.Dry {
			return out, nil
		}
		if out.Commit, err = repo.NewCommit(ctx, tree, with.Message, out.Onto, commit); err != nil {
			return out, err
		}
		return out, intent.KeepMerge(ctx, req, repo, out.Commit)
	}
	out.Tree, err = repo.Tree(ctx, out.Commit)
	return out, err
}

// holds reports whether the commit id tip is rev or descends from it.
func holds(ctx context.Context, repo *git.Repo, tip, rev string) (bool, error) {
	id, err := repo.MustCommit(ctx, rev)
	if err != nil {
		return false, err
	}
	return repo.Holds(ctx, tip, id)
}

type landArgs struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	From   string `json:"from"`
	To     string `json:"to"`
	Taken  string `json:"taken"`
}

type landResult struct {
	Status  string `json:"status"`
	Problem string `json:"problem"`
	Head    string `json:"head"`
}

func gitLand(ctx context.Context, req machine.Request, with landArgs) (out landResult, err error) {
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err != nil {
		return out, err
	}
	from, err := repo.MustCommit(ctx, with.From)
	if err != nil {
		return out, err
	}
	to, err := repo.MustCommit(ctx, with.To)
	if err != nil {
		return out, err
	}
	if with.Taken != "" {
		if with.Taken, err = repo.Tree(ctx, with.Taken); err != nil {
			return out, err
		}
	}
	out.Head, err = repo.FastForward(ctx, with.Branch, from, to, with.Taken)
	if out.Problem, err = git.SplitProblem(err); err != nil || out.Problem != "" {
		out.Status = "blocked"
		return out, err
	}
	landed, err := repo.Holds(ctx, out.Head, to)
	if out.Status = "moved"; landed {
		out.Status = "landed"
	}
	return out, err
}
