package repos

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/regions"
)

// inlineArgs says which files hold tests beside other code, and which sets those two belong to.
type inlineArgs struct {
	Languages []regions.Language `json:"languages"`
	Code      string             `json:"code"`
	Tests     string             `json:"tests"`
}

// A sorting has the changes of each set.
type sorting map[string][]git.Change

func sortInto(sets map[string]git.Paths, changes []git.Change) sorting {
	sorted := sorting{}
	for name, set := range sets {
		sorted[name] = slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return !set.Has(c.Path) })
	}
	return sorted
}

func (s sorting) listings(most int) map[string]changeListing {
	all := map[string]changeListing{}
	for name, changes := range s {
		all[name] = listChanges(changes, most)
	}
	return all
}

// A revision is a changed file that may hold inline tests.
type revision struct {
	git.Change
	before, after regions.File
}

func readRevisions(ctx context.Context, repo *git.Repo, languages []regions.Language, changes []git.Change) (list []revision, err error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool {
		return regions.For(languages, c.Path) == nil || !c.IsFile() && !c.Deleted
	})
	before, after, err := repo.Contents(ctx, changes)
	for i := 0; i < len(changes) && err == nil; i++ {
		r, language := revision{Change: changes[i]}, regions.For(languages, changes[i].Path)
		if r.before, err = language.Split(before[i]); err == nil {
			r.after, err = language.Split(after[i])
		}
		list = append(list, r)
	}
	return list, err
}

// splitInline puts a file of the code's set in that of the tests if its tests have changed, and there alone
// if nothing else has. Tests that only move between files have not changed. Retested names more that have.
func (s sorting) splitInline(in inlineArgs, revisions []revision, retested func(revision) bool) (both []git.Change) {
	var before, after []string
	for _, r := range revisions {
		before, after = append(before, r.before.Tests()...), append(after, r.after.Tests()...)
	}
	moved := slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after)))
	for _, r := range revisions {
		sameRest := r.after.SameRest(r.before)
		// A new link alone declares a file of tests, or of code that counts by itself.
		if (moved || r.after.SameTests(r.before)) && !retested(r) {
			if sameRest && len(r.after.NewLinks(r.before)) > 0 {
				s[in.Code] = without(s[in.Code], r.Path)
			}
			continue
		}
		if s[in.Tests], both = append(s[in.Tests], r.Change), append(both, r.Change); sameRest {
			s[in.Code] = without(s[in.Code], r.Path)
		}
	}
	return both
}

func without(changes []git.Change, path string) []git.Change {
	return slices.DeleteFunc(changes, func(c git.Change) bool { return c.Path == path })
}

// A crowd notes which of the unwanted sets the untracked files fall into.
type crowd struct {
	sets     map[string]git.Paths
	unwanted []string
	seen     map[string]string // the set of each file
}

func (c *crowd) has(path string) bool {
	for _, name := range c.unwanted {
		if c.sets[name].Has(path) {
			c.seen[path] = name
			return true
		}
	}
	return false
}

// addTo lists each folder that was too crowded to read, in the sets of its files.
func (c *crowd) addTo(s sorting, folders []string) {
	for _, folder := range folders {
		sets := map[string]bool{}
		for path, set := range c.seen {
			sets[set] = sets[set] || strings.HasPrefix(path, folder)
		}
		for _, set := range slices.Sorted(maps.Keys(sets)) {
			if sets[set] {
				s[set] = append(s[set], git.Change{Path: folder, Added: true})
			}
		}
	}
}
