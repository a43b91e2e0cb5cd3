package app

import (
	"cmp"
	"context"
	"sync"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

// DecideAll has a person stand behind each decision, and then takes them in order. Each begins once
// the one before has its place in a queue, so all are on record before the first long check ends.
// Done is told of each as it ends, one at a time. The error is the first of any.
func (a App) DecideAll(ctx context.Context, ds []*Decision, by Authority, done func(*view.Run, error)) (*view.Decided, error) {
	signers, errs := make([]machine.Signer, len(ds)), make([]error, len(ds))
	for i, d := range ds {
		if signers[i], errs[i] = a.authorize(ctx, d, by); ctx.Err() != nil {
			return nil, refused("", "interrupted, so nothing has changed")
		}
	}
	all := &view.Decided{Runs: make([]*view.Run, len(ds))}
	var wg sync.WaitGroup
	var telling sync.Mutex
	for i, d := range ds {
		placed := make(chan struct{})
		next := sync.OnceFunc(func() { close(placed) })
		one := a
		one.Queued = func(string, []string) { next() }
		wg.Go(func() {
			defer next()
			all.Runs[i], errs[i] = one.send(ctx, d, signers[i], errs[i])
			telling.Lock()
			defer telling.Unlock()
			done(all.Runs[i], errs[i])
		})
		<-placed
	}
	wg.Wait()
	err := cmp.Or(errs...)
	all.Error = view.FailureOf(err)
	return all, err
}
