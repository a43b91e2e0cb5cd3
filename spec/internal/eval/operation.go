package eval

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/machine/machine/spec/internal/guard"
	"github.com/machine/machine/spec/internal/source"
)

// define makes an operation on a spec, which takes turns with the others.
func define[Q, A any](name string, f func(*Spec, Q) (A, error)) func(*Spec, Q) (A, error) {
	type about struct {
		Spec travelling
		Args Q
	}
	run := guard.Define(name, func(q about) (none A, err error) {
		s, err := q.Spec.open()
		if err != nil {
			return none, err
		}
		s.turn.Lock()
		defer s.turn.Unlock()
		return f(s, q.Args)
	})
	return func(s *Spec, q Q) (A, error) {
		if !guard.Delegated() {
			return run(about{travelling{spec: s}, q})
		}
		whole := s.packed()
		whole.spec, whole.Lenient = s, s.lenient == nil
		named := whole
		named.Source, named.Compiled = nil, nil
		a, err := run(about{named, q})
		if err != nil && err.Error() == errUnknown.Error() {
			return run(about{whole, q})
		}
		return a, err
	}
}

// A travelling spec goes to the process that evaluates it. That keeps the last, so most often its Key will do.
type travelling struct {
	Key              string
	Source, Compiled []byte
	Lenient          bool

	spec *Spec
}

var (
	lastOpened atomic.Pointer[travelling]
	errUnknown = errors.New("the evaluator does not have the spec")
)

func packer(s *Spec) func() travelling {
	return sync.OnceValue(func() travelling {
		compiled, _ := s.Compiled() // if this fails, so does Restore
		return travelling{Key: fmt.Sprintf("%s %x", s.Hash(), sha256.Sum256(compiled)), Source: s.Source.Encode(), Compiled: compiled}
	})
}

func (t travelling) open() (*Spec, error) {
	if t.spec != nil {
		return t.spec, nil
	}
	last := lastOpened.Load()
	if last == nil || last.Key != t.Key {
		if t.Source == nil {
			return nil, errUnknown
		}
		src, err := source.Decode(string(t.Source))
		if err != nil {
			return nil, err
		}
		last = &travelling{Key: t.Key}
		if last.spec, err = Restore(src, t.Compiled); err != nil {
			return nil, err
		}
		lastOpened.Store(last)
	}
	if t.Lenient {
		return last.spec.Lenient(), nil
	}
	return last.spec, nil
}
