package spec

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A sketch is a lifecycle as plain numbers, which the test walks without the loader's help.
// Place 2i is the gate of state i, and 2i+1 the state itself.
type sketch struct {
	gated  []bool
	reject []int
	next   [][]int // the last state is final
	abort  int     // the target of a lifecycle-wide event
	from   int     // of the rule; -1 for the start
	to     int
	via    []int
	signed bool // approved, not through
}

func drawSketch(t *rapid.T) sketch {
	n := rapid.IntRange(2, 6).Draw(t, "states")
	state := rapid.IntRange(0, n-1)
	s := sketch{
		gated: rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "gated"), reject: rapid.SliceOfN(state, n, n).Draw(t, "reject"),
		next: rapid.SliceOfN(rapid.SliceOfN(state, 1, 3), n-1, n-1).Draw(t, "next"), abort: rapid.IntRange(-3, n-1).Draw(t, "abort"),
		from: rapid.IntRange(-1, n-2).Draw(t, "from"), to: state.Draw(t, "to"),
		via: rapid.SliceOfN(state, 1, 2).Draw(t, "via"), signed: rapid.Bool().Draw(t, "approved"),
	}
	for _, v := range s.via {
		s.gated[v] = s.gated[v] || s.signed
	}
	return s
}

func (s sketch) cue() string {
	var b strings.Builder
	fmt.Fprintf(&b, "name: \"x\"\ninitial: \"s0\"\nvars: n: *0 | int\nstates: s%d: final: true\n", len(s.next))
	for i, gated := range s.gated {
		if gated {
			fmt.Fprintf(&b, "states: s%d: gate: {ask: \"?\", reject: \"s%d\"}\n", i, s.reject[i])
		}
	}
	for i, targets := range s.next {
		fmt.Fprintf(&b, "states: s%d: on: go: next: [", i)
		for j, to := range targets {
			fmt.Fprintf(&b, "{when: vars.n == %d, to: \"s%d\"}, ", j+1, to)
		}
		b.WriteString("]\n")
	}
	if s.abort >= 0 {
		fmt.Fprintf(&b, "on: abort: next: [{to: \"s%d\"}]\n", s.abort)
	}
	fmt.Fprintf(&b, "rules: r: {to: \"s%d\", %s: [\"s%d\", \"s%d\"]}\n", s.to, map[bool]string{true: "approved", false: "through"}[s.signed], s.via[0], s.via[len(s.via)-1])
	if s.from >= 0 {
		fmt.Fprintf(&b, "rules: r: from: \"s%d\"\n", s.from)
	}
	return b.String()
}

func (s sketch) entry(state int) int {
	if s.gated[state] {
		return 2 * state
	}
	return 2*state + 1
}

func (s sketch) after(place int) (places []int) {
	state, atGate := place/2, place%2 == 0
	switch {
	case atGate:
		places = []int{place + 1, s.entry(s.reject[state])}
	case state == len(s.next):
		return nil
	default:
		for _, to := range s.next[state] {
			places = append(places, s.entry(to))
		}
	}
	if s.abort >= 0 {
		places = append(places, s.entry(s.abort))
	}
	return places
}

// walk tries every path that repeats no place, and gives the moves of the shortest that breaks the rule, or -1.
func (s sketch) walk() (anyPath bool, shortest int) {
	shortest = -1
	var extend func(path []int)
	extend = func(path []int) {
		last := path[len(path)-1]
		if last == 2*s.to+1 && (len(path) > 1 || s.from < 0) {
			anyPath = true
			met := slices.ContainsFunc(s.via, func(v int) bool {
				if s.signed && s.from >= 0 { // where the path starts, the approval is behind it
					return slices.Contains(path[1:], 2*v+1)
				}
				return slices.Contains(path, 2*v+1)
			})
			if !met && (shortest < 0 || len(path)-1 < shortest) {
				shortest = len(path) - 1
			}
			return
		}
		for _, place := range s.after(last) {
			if !slices.Contains(path[1:], place) {
				extend(append(slices.Clip(path), place))
			}
		}
	}
	if s.from < 0 {
		extend([]int{s.entry(0)})
	} else {
		extend([]int{2*s.from + 1})
	}
	return anyPath, shortest
}

func TestProverAgreesWithEnumeration(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		seed.Value.Set("1")
		flag.Set("rapid.checks", "300")
	}
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		s := drawSketch(t)
		_, err := Load(Source{Files: []File{{Name: "x.cue", Text: s.cue()}}})
		faults, _ := err.(Errors)
		got, moves := "holds", -1
		for _, e := range faults {
			if strings.HasPrefix(e.Message, `rule "r" is broken`) {
				got, moves = "broken", strings.Count(e.Message, "\n")
			} else if strings.HasPrefix(e.Message, `rule "r" is about nothing`) {
				got = "empty"
			}
		}
		anyPath, shortest := s.walk()
		want := "holds"
		if !anyPath {
			want = "empty"
		} else if shortest >= 0 {
			want = "broken"
		}
		if seen[want]++; got != want || moves != shortest {
			t.Fatalf("the prover says %s in %d moves, enumeration %s in %d\n%s\n%v", got, moves, want, shortest, s.cue(), err)
		}
	})
	if len(seen) < 3 {
		t.Errorf("the generated graphs lack a kind of verdict: %v", seen)
	}
}
