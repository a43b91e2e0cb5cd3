package spec

import "strings"

// A step parses and compiles only the text that it needs, so its cost follows
// the size of one state and not that of the lifecycle.

// A unit is a declaration, or a value, that a slice can leave out.
type unit struct {
	File  int   `json:"f"`
	Start int   `json:"s"`
	End   int   `json:"e"`
	Bare  bool  `json:"b,omitempty"` // the b of "a: b: 1", whose absence must leave a value behind
	Value bool  `json:"v,omitempty"` // only a field's value, whose absence leaves _
	Needs []int `json:"n,omitempty"`
}

// A slicing says which units each part of a spec needs.
type slicing struct {
	Units []unit           `json:"units"` // by file and start; empty if the spec cannot be sliced
	Roots map[string][]int `json:"roots"` // by rootKeys; those at "" are always needed
}

// rootKeys names the roots that evaluating path needs.
func rootKeys(path []string) []string {
	depth := 1
	switch {
	case path[0] == "states" && len(path) > 3 && path[2] == "on":
		depth = 4
	case path[0] == "states" && len(path) > 2 && path[2] == "instruct":
		depth = 3
	case path[0] == "states" || path[0] == "on":
		depth = 2
	}
	keys := make([]string, depth)
	for i := range keys {
		keys[i] = strings.Join(path[:i+1], ".")
	}
	return keys
}

// cut returns src without the units that roots do not need. Lines keep their numbers.
func (s slicing) cut(src Source, roots []string) Source {
	if len(s.Units) == 0 {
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

	out := Source{Files: make([]File, len(src.Files))}
	next := 0
	for i, f := range src.Files {
		var text strings.Builder
		at, needed := 0, false
		for ; next < len(s.Units) && s.Units[next].File == i; next++ {
			u := s.Units[next]
			needed = needed || keep[next]
			if keep[next] || u.Start < at {
				continue
			}
			text.WriteString(f.Text[at:u.Start])
			if u.Bare {
				text.WriteString("{}")
			}
			for range strings.Count(f.Text[u.Start:u.End], "\n") {
				text.WriteByte('\n')
			}
			if u.Value {
				text.WriteString("_")
			}
			at = u.End
		}
		text.WriteString(f.Text[at:])
		if f.Text = text.String(); !needed {
			f.Text = ""
		}
		out.Files[i] = f
	}
	return out
}
