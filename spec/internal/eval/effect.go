package eval

import (
	"cmp"
	"encoding/json"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
)

// A place is where in a block a run is, and what it knows there.
type place struct {
	Block  *graph.Block
	Index  int    // of the first effect that may come next
	Effect string // whose then is tried; empty for next
	Facts  Facts
}

type due struct {
	Index int
	With  json.RawMessage `json:",omitempty"`
}

var (
	nextEffect = define("effect", (*Spec).nextEffect)
	bind       = define("bind", (*Spec).bindArguments)
)

// NextEffect finds the first of b's effects, from index from on, that is not
// skipped, and its arguments. With none left the index is len(b.Do).
func (s *Spec) NextEffect(b *graph.Block, from int, f Facts) (int, json.RawMessage, error) {
	if from >= len(b.Do) {
		return len(b.Do), nil, nil
	}
	next, err := nextEffect(s, place{Block: b, Index: from, Facts: f})
	return next.Index, next.With, err
}

func (s *Spec) nextEffect(at place) (due, error) {
	b := at.Block
	if next, sure := s.foresee(at, tryEffects); sure && next.index < 0 {
		return due{Index: len(b.Do)}, nil
	} else if sure && s.assert(at.Facts, extend(b.Path, "do", b.Do[next.index].Name)) == nil {
		if with, err := next.value.MarshalJSON(); err == nil {
			return due{next.index, with}, nil
		}
	}
	var paths [][]string // of the effects that could be the next
	for _, e := range b.Do[at.Index:] {
		if paths = append(paths, extend(b.Path, "do", e.Name)); !e.Guarded {
			break
		}
	}
	values, err := s.pick(at.Facts, paths...)
	if err != nil {
		return due{}, err
	}
	for k, v := range values {
		i, e := at.Index+k, b.Do[at.Index+k]
		if !cuex.Child(v, "effect").Exists() {
			_, err := encode(v, b.Pos, "effect "+e.Name)
			return due{}, cmp.Or[error](err, fault.New(b.Pos, "", "effect %q depends on run data for its existence", e.Name))
		}
		if e.Guarded {
			if run, err := decode[bool](cuex.Child(v, "when"), b.Pos, "the when of effect "+e.Name); err != nil {
				return due{}, err
			} else if !run {
				continue
			}
		}
		if err := s.assert(at.Facts, paths[k]); err != nil {
			return due{}, err
		}
		with, err := arguments(v, b.Pos, "effect "+e.Name)
		return due{i, with}, err
	}
	return due{Index: len(b.Do)}, nil
}

func arguments(effect cue.Value, pos, what string) (json.RawMessage, error) {
	if with := cuex.Child(effect, "with"); with.Exists() {
		return encode(with, pos, "the arguments of "+what)
	}
	return json.RawMessage("{}"), nil
}

// BindArguments gives the arguments of the bind of a state's gate.
func (s *Spec) BindArguments(state *graph.State, f Facts) (json.RawMessage, error) {
	return bind(s, pause{graph.Node{State: state.Name, Gate: true}, f})
}

func (s *Spec) bindArguments(at pause) (json.RawMessage, error) {
	values, err := s.pick(at.Facts, []string{"states", at.Node.State, "gate", "bind"})
	if err != nil {
		return nil, err
	}
	return arguments(values[0], s.State(at.Node.State).Gate.Pos, "bind")
}
