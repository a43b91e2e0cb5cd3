// Package listing puts names on one line, for a message.
package listing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Few is the most names that a short line holds.
const Few = 20

// Text gives the first names, with the unusual ones quoted, and says how many more there are.
func Text(names []string, most int) string {
	var words []string
	for _, name := range names[:min(most, len(names))] {
		words = append(words, quote(name))
	}
	return join(words, len(names)-len(words))
}

func quote(name string) string {
	if quoted := strconv.Quote(name); len(quoted) != len(name)+2 || strings.ContainsAny(name, " ,") {
		return quoted
	}
	return name
}

func join(words []string, more int) string {
	text := strings.Join(words, ", ")
	if more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// Files is a short line for any number of paths. A folder with many of them stands for those.
func Files(paths []string) string {
	paths = slices.Sorted(slices.Values(paths))
	var words []string
	for len(paths) > 0 && len(words) < Few {
		top, _, nested := strings.Cut(paths[0], "/")
		n := 1
		for nested && n < len(paths) && strings.HasPrefix(paths[n], top+"/") {
			n++
		}
		if n <= Few {
			words, paths = append(words, quote(paths[0])), paths[1:]
			continue
		}
		folder := paths[0]
		for !strings.HasSuffix(folder, "/") || !strings.HasPrefix(paths[n-1], folder) {
			folder = folder[:len(folder)-1]
		}
		words, paths = append(words, fmt.Sprintf("%s (%d files)", quote(folder), n)), paths[n:]
	}
	return join(words, len(paths))
}
