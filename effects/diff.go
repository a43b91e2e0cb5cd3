package effects

import (
	"cmp"
	"context"
	"io"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/effects/internal/repos"
	"github.com/machine/machine/spec"
)

// A Diff is the two ends of a change, as ids.
type Diff struct {
	From, To string
	repo     *git.Repo
}

// FindDiff looks at a change as it is now. With sinceReview it starts from the work that was rejected.
// Without a base it starts from where the checkout left the main one.
func FindDiff(ctx context.Context, c spec.Change, sinceReview bool) (d Diff, err error) {
	if d.repo, err = git.Open(ctx, c.Dir, nil); err != nil {
		return d, err
	}
	if d.From, d.To, err = repos.Ends(ctx, d.repo, c); err == nil && sinceReview {
		d.From, err = d.repo.Transplant(ctx, d.From, cmp.Or(c.Reviewed.Base, d.From), c.Reviewed.Tree)
	}
	return d, err
}

// ChangedFiles names, on one line, the first files in which two trees differ.
func ChangedFiles(ctx context.Context, dir, from, to string) (string, error) {
	if from == to || !git.IsID(from) || !git.IsID(to) {
		return "", nil
	}
	repo, err := git.Open(ctx, dir, nil)
	if err != nil {
		return "", err
	}
	paths, err := repo.Changed(ctx, from, to)
	return listing.Files(paths), err
}

// Show gives options to git diff, which uses its pager if stdout is a terminal.
func (d Diff) Show(stdout, stderr io.Writer, options ...string) error {
	return d.repo.Show(stdout, stderr, append(options, d.From, d.To, "--")...)
}
