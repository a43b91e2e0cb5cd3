package repos

import (
	"context"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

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
