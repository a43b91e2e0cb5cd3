package repos

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/effects/internal/git"
)

// outwardArgs says how to find the paths in a file.
type outwardArgs struct {
	Files    []string `json:"files"`
	Patterns []string `json:"patterns"`
}

// leaving lists the new links, and the new paths in some files, that lead out of the repository.
func leaving(ctx context.Context, repo *git.Repo, with outwardArgs, changes []git.Change) (found []string, err error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool {
		return !c.IsLink() && !(c.IsFile() && glob.Covers(with.Files, c.Path))
	})
	before, after, err := repo.Contents(ctx, changes)
	if err != nil {
		return nil, err
	}
	for i, c := range changes {
		targets := []string{after[i]}
		if !c.IsLink() {
			if targets, err = newPaths(with.Patterns, before[i], after[i]); err != nil {
				return nil, err
			}
		}
		for _, target := range targets {
			if path.IsAbs(target) || strings.HasPrefix(target, "~") || !filepath.IsLocal(path.Join(path.Dir(c.Path), target)) {
				found = append(found, c.Path+"→"+target)
			}
		}
	}
	return slices.Compact(found), nil
}

func newPaths(patterns []string, before, after string) (paths []string, err error) {
	for _, pattern := range patterns {
		re, err := regexp.Compile(pattern)
		if err != nil || re.NumSubexp() == 0 {
			return nil, fmt.Errorf("pattern %q is not a regular expression with a group for the path", pattern)
		}
		old := re.FindAllStringSubmatch(before, -1)
		for _, match := range re.FindAllStringSubmatch(after, -1) {
			if !slices.ContainsFunc(old, func(was []string) bool { return was[1] == match[1] }) {
				paths = append(paths, match[1])
			}
		}
	}
	return paths, nil
}
