package graph

import (
	"slices"

	"github.com/machine/machine/spec/internal/fault"
)

// Shortcuts reports the rules that hold only if a state counts as passed when a then has skipped some of its work.
// That may be meant, as an effect's when may be, so it breaks no rule.
func Shortcuts(g *Graph) fault.Errors {
	skips := map[string]string{} // by the ID of a branch, the first effect with no when that it leaves out
	for _, s := range g.States {
		if s.Body == nil {
			continue
		}
		for i, e := range s.Body.Do {
			later := s.Body.Do[i+1:]
			if j := slices.IndexFunc(later, func(e Effect) bool { return !e.Guarded }); j >= 0 {
				for k := range s.Body.Then[e.Name] {
					skips[s.Body.ID(e.Name, k)] = later[j].Name
				}
			}
		}
	}
	var warnings fault.List
	p := newProver(g)
	for _, r := range g.Rules {
		path := p.offence(r, func(e Edge) bool {
			if skips[e.ID] != "" {
				e.ID = "" // no longer one of the state's own branches
			}
			return r.Meets(e)
		})
		if i := slices.IndexFunc(path, r.Meets); i >= 0 {
			e := path[i]
			warnings.Add(e.Pos, "a then that is taken ends the state; if the effect must run, branch in next, or give it a state of its own",
				"rule %q holds, but this branch leaves %s before effect %q has run, and can lead to %s", r.Name, e.From, skips[e.ID], r.To)
		}
	}
	return fault.Errors(warnings)
}
