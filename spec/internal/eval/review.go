package eval

import "github.com/machine/machine/spec/graph"

// A Review is what a gate says to the review page. What it does not declare is "".
type Review struct{ Question, Approving string }

var review = define("review", func(s *Spec, at pause) (r Review, err error) {
	state := s.State(at.Node.State)
	var paths [][]string
	for _, name := range state.Gate.Review {
		paths = append(paths, []string{"states", state.Name, "gate", name})
	}
	values, err := s.pick(at.Facts, paths...)
	texts := map[string]*string{"review": &r.Question, "approving": &r.Approving}
	for i := 0; err == nil && i < len(values); i++ {
		name := state.Gate.Review[i]
		*texts[name], err = lines(values[i], state.Pos, "the "+name+" of state "+state.Name)
	}
	return r, err
})

// Review evaluates that of the gate n. No run waits for it, so it is no part of a [View].
func (s *Spec) Review(n graph.Node, f Facts) (Review, error) {
	if len(s.State(n.State).Gate.Review) == 0 {
		return Review{}, nil
	}
	return review(s, pause{n, f})
}
