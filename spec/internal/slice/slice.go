// Package slice lets a step parse and compile only the text that it needs, so that its cost
// follows the size of one state and not that of the lifecycle.
//
// A slice must mean what the whole does. Where that is not sure there is no plan, and the
// whole is evaluated, which is always right.
package slice

import (
	"slices"
	"strings"

	"github.com/machine/machine/spec/internal/source"
)

// revision goes up with every change to what a plan holds, or to when one is made.
// A plan of another revision is ignored.
const revision = 3

// A unit is a declaration that a slice can leave out.
type unit struct {
	File  int   `json:"f"`
	Start int   `json:"s"`
	End   int   `json:"e"`
	Bare  bool  `json:"b,omitempty"` // the b of "a: b: 1", whose absence must leave a value behind
	Needs []int `json:"n,omitempty"`
}

// A Plan says which units each part of a spec needs. The zero Plan leaves nothing out.
type Plan struct {
	Revision int              `json:"revision"`
	Units    []unit           `json:"units"` // by file and start
	Roots    map[string][]int `json:"roots"` // those at "" are always needed
}

// Applies reports whether s leaves anything out.
func (s Plan) Applies() bool { return s.Revision == revision }

// tableNames are the top-level fields whose entries can be left out one by one.
var tableNames = []string{"states", "on"}

// Roots names what evaluating path needs: a top-level field, or one entry of a table.
func Roots(path []string) []string {
	if slices.Contains(tableNames, path[0]) && len(path) > 1 {
		return []string{path[0], entryKey(path[0], path[1])}
	}
	return path[:1]
}

func entryKey(table, name string) string { return table + "." + name }

// Cut returns src without the units that roots do not need. Lines keep their numbers.
func (s Plan) Cut(src source.Source, roots []string) source.Source {
	if !s.Applies() {
		return src
	}
	keep := make([]bool, len(s.Units))
	var mark func([]int)
	mark = func(ids []int) {
		for _, id := range ids {
			if !keep[id] {
				keep[id] = true
				mark(s.Units[id].Needs)
			}
		}
	}
	mark(s.Roots[""])
	for _, root := range roots {
		mark(s.Roots[root])
	}

	out := source.Source{Files: slices.Clone(src.Files)}
	end := 0
	for i, f := range src.Files {
		start := end
		for end < len(s.Units) && s.Units[end].File == i {
			end++
		}
		out.Files[i].Text = cutFile(f.Text, s.Units[start:end], keep[start:end])
	}
	return out
}

// cutFile gives text with only the units to keep, or "" if there are none.
func cutFile(text string, units []unit, keep []bool) string {
	if !slices.Contains(keep, true) {
		return ""
	}
	var cut strings.Builder
	at := 0
	for i, u := range units {
		if keep[i] || u.Start < at {
			continue
		}
		cut.WriteString(text[at:u.Start])
		if u.Bare {
			cut.WriteString("{}")
		}
		for range strings.Count(text[u.Start:u.End], "\n") {
			cut.WriteByte('\n')
		}
		at = u.End
	}
	cut.WriteString(text[at:])
	return cut.String()
}
