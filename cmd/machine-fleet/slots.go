package main

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/effects/travel"
)

// A host is what the slots of one worker share.
type host struct {
	fleet     string
	name      string // as a run's holder
	url       string
	settings  map[string]string // of git, for each clone
	program   string            // machine
	agent     string
	heartbeat time.Duration
	log       *log.Logger
	stopping  context.Context // ends when the worker is told to
}

// A slot is a clone in which one leg works at a time. With one each, a leg that is thrown away leaves nothing to another.
type slot struct {
	*host
	app    app.App
	cloned bool
	saved  string // the run that it has, as that was pushed; or ""
}

// ready makes the clone, if need be.
func (s *slot) ready(ctx context.Context) error {
	if s.cloned {
		return nil
	}
	err := travel.Mirror(ctx, s.url, s.app.Dir, s.settings)
	s.cloned = err == nil
	return err
}

func (s *slot) discard() error {
	s.cloned = false
	return travel.Discard(filepath.Dir(s.app.Dir))
}

// A pool is the slots of one label.
type pool struct {
	vacant chan struct{} // one for each of free
	mu     sync.Mutex
	free   []*slot // the longest idle first
}

func newPool(ctx context.Context, h *host, base app.App, dir, label string, size int) (*pool, error) {
	p := &pool{vacant: make(chan struct{}, size)}
	for i := range size {
		s := &slot{host: h, app: base}
		s.app.Dir = filepath.Join(dir, fmt.Sprint(label, "-", i+1), "repo")
		if err := s.ready(ctx); err != nil {
			return nil, err
		}
		p.release(s)
	}
	return p, nil
}

// acquire prefers the slot that has the run's worktree, with what its setup has made.
func (p *pool) acquire(ctx context.Context, run string) (*slot, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.vacant:
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	i := max(0, slices.IndexFunc(p.free, func(s *slot) bool { return s.saved == run }))
	s := p.free[i]
	p.free = slices.Delete(p.free, i, i+1)
	return s, nil
}

func (p *pool) release(s *slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, s)
	p.vacant <- struct{}{}
}
