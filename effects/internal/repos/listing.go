package repos

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/machine/machine/effects/internal/git"
)

type changeListing struct {
	pathListing
	Added []string `json:"added"`
}

func listChanges(changes []git.Change) changeListing {
	paths, added := []string{}, []string{}
	for _, c := range changes {
		if paths = append(paths, c.Path); c.Added {
			added = append(added, c.Path)
		}
	}
	return changeListing{listPaths(paths), added}
}

type pathListing struct {
	Paths []string `json:"paths"`
	Text  string   `json:"text"`
}

func listPaths(paths []string) pathListing {
	const most = 100
	list := pathListing{Paths: append([]string{}, paths...)}
	slices.Sort(list.Paths)
	var words []string
	for _, path := range list.Paths[:min(most, len(paths))] {
		if quoted := strconv.Quote(path); len(quoted) != len(path)+2 || strings.ContainsAny(path, " ,") {
			path = quoted
		}
		words = append(words, path)
	}
	if list.Text = strings.Join(words, ", "); len(paths) > most {
		list.Text += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	return list
}
