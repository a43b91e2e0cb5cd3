package main

import (
	"fmt"
	"time"
)

// pulse is well inside the five minutes of silence after which a harness may end a command.
const pulse = 30 * time.Second

// beat prints a line now and then until stop is called, unless a terminal shows the progress.
// A fixed clock silences it too: what a scenario prints must not depend on the computer's speed.
func (c *console) beat() (stop func()) {
	if c.Progress != nil || c.Getenv("MACHINE_NOW") != "" {
		return func() {}
	}
	start, ticker, done := time.Now(), time.NewTicker(pulse), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				c.warn(fmt.Sprintf("still working (%s)", time.Since(start).Round(time.Second)))
			}
		}
	}()
	return func() { close(done) }
}
