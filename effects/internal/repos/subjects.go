package repos

import (
	"context"

	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

type subjectsArgs struct {
	Dir    string   `json:"dir"`
	Commit string   `json:"commit"`
	Among  []string `json:"among"`
}

type subjectsResult struct {
	Found []string `json:"found"`
}

func gitSubjects(ctx context.Context, req machine.Request, with subjectsArgs) (out subjectsResult, err error) {
	out.Found = []string{}
	if len(with.Among) == 0 {
		return out, nil
	}
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err != nil {
		return out, err
	}
	found, err := repo.Subjects(ctx, with.Commit, with.Among)
	out.Found = append(out.Found, found...)
	return out, err
}
