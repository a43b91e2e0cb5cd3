package repos

import (
	"context"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
)

// vanished lists the files in which some earlier work added a line that tree does not have there.
func vanished(ctx context.Context, repo *git.Repo, drafts []earlierWork, tree string) (files []string, err error) {
	for _, draft := range drafts {
		since, err := repo.Diff(ctx, draft.Tree, tree)
		if err != nil {
			return nil, err
		}
		since = slices.DeleteFunc(since, func(c git.Change) bool { return c.Added })
		changes, err := repo.Diff(ctx, draft.Base, draft.Tree)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			i := slices.IndexFunc(since, func(later git.Change) bool { return later.Path == c.Path })
			if _, submodule := c.Submodule(); i < 0 || submodule {
				continue
			}
			before, after, err := repo.Contents(ctx, []git.Change{c, since[i]})
			if err != nil {
				return nil, err
			}
			if hasOwnLine(after[0], before[0], after[1]) {
				files = append(files, c.Path)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files))), nil
}

func hasOwnLine(text string, others ...string) bool {
	known := map[string]bool{"": true}
	for line := range strings.Lines(strings.Join(others, "\n")) {
		known[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(text) {
		if !known[strings.TrimSpace(line)] {
			return true
		}
	}
	return false
}
