package repos

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/regions"
	"github.com/machine/machine/machine"
)

type graftArgs struct {
	Dir    string    `json:"dir"`
	Base   string    `json:"base"`
	From   string    `json:"from"`
	Take   git.Paths `json:"take"`
	Inline struct {
		Languages []regions.Language `json:"languages"`
		Of        git.Paths          `json:"of"`
	} `json:"inline"`
	Destroy git.Paths `json:"destroy"`
}

type graftResult struct {
	Tree      string `json:"tree"`
	Destroyed string `json:"destroyed,omitempty"`
}

// wreck parses in no programming language.
const wreck = ") This file was destroyed, to see whether the check reads it. }\n"

func gitGraft(ctx context.Context, req machine.Request, with graftArgs) (out graftResult, err error) {
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err := errors.Join(err, with.Take.Validate(), with.Inline.Of.Validate(), with.Destroy.Validate()); err != nil {
		return out, err
	}
	base, errBase := repo.Tree(ctx, with.Base)
	from, errFrom := repo.Tree(ctx, with.From)
	if err := cmp.Or(errBase, errFrom); err != nil {
		return out, err
	}
	changes, err := repo.Diff(ctx, base, from)
	if err != nil {
		return out, err
	}
	var taken, split, doomed []git.Change
	for _, c := range changes {
		switch {
		case c.IsFile() && with.Destroy.Has(c.Path):
			doomed = append(doomed, c)
		case with.Take.Has(c.Path):
			taken = append(taken, c)
		case (c.IsFile() || c.Deleted) && with.Inline.Of.Has(c.Path):
			split = append(split, c)
		}
	}
	tests, err := testsAlone(ctx, repo, with.Inline.Languages, split)
	if err == nil && len(doomed) > 0 {
		out.Destroyed = listChanges(doomed, 0).Text
		doomed, err = repo.Holding(ctx, wreck, doomed...)
	}
	if err == nil {
		out.Tree, err = repo.Apply(ctx, base, slices.Concat(taken, tests, doomed))
	}
	return out, err
}

// testsAlone gives the changes with only what they do to inline tests.
func testsAlone(ctx context.Context, repo *git.Repo, languages []regions.Language, changes []git.Change) (alone []git.Change, err error) {
	revisions, err := readRevisions(ctx, repo, languages, changes)
	for _, r := range revisions {
		// A new file that is declared must be there, if only with its tests. A deleted one loses only those.
		if text := r.after.TestsOn(r.before); r.Added || text != r.before.Text() {
			held, err := repo.Holding(ctx, text, r.Change)
			if err != nil {
				return nil, err
			}
			alone = append(alone, held...)
		}
	}
	return alone, err
}
