package eval

import (
	"encoding/json"
	"strings"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

// A View is what a paused run shows.
type View struct {
	Instruct string          `json:"instruct,omitempty"`
	Ask      string          `json:"ask,omitempty"`
	Brief    string          `json:"brief,omitempty"` // what a step prints in place of those two
	Scope    *Scope          `json:"scope,omitempty"`
	MayStop  bool            `json:"may_stop,omitempty"`
	Hooks    Hooks           `json:"hooks,omitzero"`
	Fence    string          `json:"fence,omitempty"` // of the return format
	Await    *Await          `json:"await,omitempty"`
	Summary  json.RawMessage `json:"summary,omitempty"`
	Returns  json.RawMessage `json:"returns,omitempty"`
	// Show names the fields of those two that are worth a reader's time; if empty, all are.
	Show []string `json:"show,omitempty"`
	// Terse keeps the summary, and what the events do, out of a step's reply.
	Terse bool `json:"terse,omitempty"`
	// Withheld lists the events whose when does not hold.
	Withheld []string `json:"withheld,omitempty"`
	// Args holds the keys of the events whose defaults come from run data.
	Args map[string]*graph.Args `json:"args,omitempty"`
	// Warning says why there is no summary. A fault in a mere view never holds a run up.
	Warning string `json:"warning,omitempty"`
}

// A Scope is where a worker may act.
type Scope struct {
	Dir    string   `json:"dir"`
	Write  []string `json:"write"`
	NoRead []string `json:"no_read,omitempty"`
}

// An Await is what an awaiting state waits for.
type Await struct {
	Runs  []string          `json:"runs,omitempty"`
	Any   bool              `json:"any,omitempty"`
	Seen  map[string]string `json:"seen,omitempty"` // a run that pauses in another state ends the wait
	Claim *Claim            `json:"claim,omitempty"`
	Pause bool              `json:"pause,omitempty"` // only a later command ends the wait
}

// A Claim asks for a place in a pool.
type Claim struct {
	Pool     string   `json:"pool"`
	Capacity int      `json:"capacity,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	ByID     bool     `json:"by_id,omitempty"` // waiters go in order of their run ids
}

// View evaluates what a run that pauses at n shows.
func (s *Spec) View(n graph.Node, f Facts) (View, error) { return view(s, pause{n, f}) }

// A pause is where a run stops, and what it knows there.
type pause struct {
	Node  graph.Node
	Facts Facts
}

var view = define("view", (*Spec).view)

func (s *Spec) view(at pause) (View, error) {
	n, f := at.Node, at.Facts
	state := s.State(n.State)
	var paths [][]string
	if n.Gate {
		paths = append(paths, []string{"states", n.State, "gate", "ask"})
		if state.Gate.Brief {
			paths = append(paths, []string{"states", n.State, "gate", "brief"})
		}
	} else {
		for _, name := range state.Shows {
			paths = append(paths, []string{"states", n.State, name})
		}
		if state.Kind == graph.Awaiting {
			paths = append(paths, []string{"states", n.State, "await"})
		}
	}
	for _, b := range s.Handlers(n) {
		if b.Guarded {
			paths = append(paths, extend(b.Path, "when"))
		}
		if b.Derived {
			paths = append(paths, extend(b.Path, "data"))
		}
	}
	if s.Summary {
		paths = append(paths, []string{"summary"})
	}
	if s.Hooks {
		paths = append(paths, []string{"hooks"})
	}
	view := View{Show: s.Show, Terse: s.Terse}
	if s.Format != nil {
		view.Fence = s.Format.Fence
	}
	if paths == nil {
		return view, nil
	}
	values, err := s.pick(f, paths...)
	for i := 0; err == nil && i < len(values); i++ {
		v, name := values[i], paths[i][len(paths[i])-1]
		what := "the " + name + " of state " + n.State
		switch name {
		case "ask":
			view.Ask, err = lines(v, state.Pos, what)
		case "brief":
			view.Brief, err = lines(v, state.Pos, what)
		case "instruct":
			view.Instruct, err = lines(v, state.Pos, what)
			view.Instruct = strings.TrimSpace(view.Instruct)
		case "scope":
			view.Scope, err = decode[*Scope](v, state.Pos, what)
		case "may_stop":
			view.MayStop, err = decode[bool](v, state.Pos, what)
		case "hooks":
			view.Hooks, err = decode[Hooks](v, "", "hooks")
		case "await":
			view.Await, err = decode[*Await](v, state.Pos, what)
		case "returns":
			if view.Returns, err = encode(v, state.Pos, what); err == nil && s.Format != nil {
				err = fault.Within(s.checkReturn(view.Returns), state.Pos, what+" do not fit the format")
			}
		case "when":
			event := paths[i][len(paths[i])-2]
			var offered bool
			if offered, err = decode[bool](v, state.Pos, "the when of event "+event); !offered {
				view.Withheld = append(view.Withheld, event)
			}
		case "data":
			// A fault in it is reported when the event is sent.
			if required, optional := shape.Of(v).Usage(""); len(required)+len(optional) > 0 {
				if view.Args == nil {
					view.Args = map[string]*graph.Args{}
				}
				view.Args[paths[i][len(paths[i])-2]] = &graph.Args{Required: required, Optional: optional}
			}
		case "summary":
			var broken error
			if view.Summary, broken = encode(v, "", "summary"); broken != nil {
				view.Warning = broken.Error()
			}
		}
	}
	return view, err
}

// Hooks is what a harness hook holds a coding agent to. See #Hooks in the schema.
type Hooks struct {
	MaxBlocks     *int     `json:"max_blocks,omitempty"`
	OncePerTurn   bool     `json:"once_per_turn,omitempty"`
	IdleSeconds   int      `json:"idle_seconds,omitempty"`
	Remains       string   `json:"remains,omitempty"`
	NoQuestions   bool     `json:"no_questions,omitempty"`
	Destructive   []string `json:"destructive,omitempty"`
	Reserved      []string `json:"reserved,omitempty"`
	OnDestructive string   `json:"on_destructive,omitempty"`
}
