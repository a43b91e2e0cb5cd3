package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// An interruptible context ends at the first signal; a second one ends the program at once.
//
// Catching signals takes a tenth of a short call's time, so it begins only when something waits on
// the context, or the call turns out to be long. Until then a signal is as safe as any crash.
type interruptible struct {
	context.Context
	catch func()
}

func newInterruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	catch := sync.OnceFunc(func() {
		signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		context.AfterFunc(signalled, func() {
			stop()
			cancel()
		})
	})
	time.AfterFunc(50*time.Millisecond, catch)
	return interruptible{ctx, catch}
}

func (c interruptible) Done() <-chan struct{} {
	c.catch()
	return c.Context.Done()
}
