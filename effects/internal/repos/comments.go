package repos

import (
	"context"
	"slices"

	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/regions"
)

// commentArgs says which sets a file leaves if only its comments have changed.
type commentArgs struct {
	Languages []regions.Syntax `json:"languages"`
	Of        string           `json:"of"`
	Leave     []string         `json:"leave"`
}

// splitComments takes such files out of those sets, and gives them.
func (s sorting) splitComments(ctx context.Context, repo *git.Repo, in commentArgs) (files []string, err error) {
	for _, language := range in.Languages {
		changes := slices.DeleteFunc(slices.Clone(s[in.Of]), func(c git.Change) bool {
			return !glob.Covers(language.Files, c.Path) || !c.IsFile() || c.Added
		})
		before, after, err := repo.Contents(ctx, changes)
		if err != nil {
			return nil, err
		}
		for i, c := range changes {
			if same, err := language.SameCode(before[i], after[i]); err != nil {
				return nil, err
			} else if same && before[i] != after[i] {
				files = append(files, c.Path)
			}
		}
	}
	for _, set := range in.Leave {
		s[set] = slices.DeleteFunc(s[set], func(c git.Change) bool { return slices.Contains(files, c.Path) })
	}
	return slices.Sorted(slices.Values(files)), nil
}
