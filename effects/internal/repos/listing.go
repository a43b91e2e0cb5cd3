package repos

import (
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/listing"
)

type changeListing struct {
	pathListing
	Added   []string `json:"added"`
	Deleted []string `json:"deleted,omitempty"`
}

// listChanges keeps the first of each list, if most is not 0. The text speaks of all.
func listChanges(changes []git.Change, most int) changeListing {
	paths, list := []string{}, changeListing{Added: []string{}}
	for _, c := range changes {
		if paths = append(paths, c.Path); c.Added {
			list.Added = append(list.Added, c.Path)
		} else if c.Deleted {
			list.Deleted = append(list.Deleted, c.Path)
		}
	}
	list.pathListing = listPaths(paths)
	for _, names := range []*[]string{&list.Paths, &list.Added, &list.Deleted} {
		if most > 0 && len(*names) > most {
			*names = (*names)[:most]
		}
	}
	return list
}

type pathListing struct {
	Paths []string `json:"paths"`
	Text  string   `json:"text"`
}

func listPaths(paths []string) pathListing {
	return pathListing{append([]string{}, slices.Sorted(slices.Values(paths))...), listing.Files(paths)}
}
