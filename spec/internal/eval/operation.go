package eval

import (
	"encoding/json"

	"github.com/machine/machine/spec/internal/guard"
	"github.com/machine/machine/spec/internal/source"
)

// define makes an operation on a spec, which takes turns with the others.
func define[Q, A any](name string, f func(*Spec, Q) (A, error)) func(*Spec, Q) (A, error) {
	type about struct {
		Spec travelling
		Args Q
	}
	run := guard.Define(name, func(q about) (A, error) {
		s := q.Spec.spec
		s.turn.Lock()
		defer s.turn.Unlock()
		return f(s, q.Args)
	})
	return func(s *Spec, q Q) (A, error) { return run(about{travelling{s}, q}) }
}

// A travelling spec goes to the process that evaluates it.
type travelling struct{ spec *Spec }

type packed struct {
	Source, Compiled []byte
	Lenient          bool
}

func (t travelling) MarshalJSON() ([]byte, error) {
	compiled, err := t.spec.Compiled()
	if err != nil {
		return nil, err
	}
	return json.Marshal(packed{t.spec.Source.Encode(), compiled, t.spec.lenient == nil})
}

func (t *travelling) UnmarshalJSON(encoded []byte) error {
	var p packed
	if err := json.Unmarshal(encoded, &p); err != nil {
		return err
	}
	src, err := source.Decode(string(p.Source))
	if err != nil {
		return err
	}
	if t.spec, err = Restore(src, p.Compiled); err == nil && p.Lenient {
		t.spec = t.spec.Lenient()
	}
	return err
}
