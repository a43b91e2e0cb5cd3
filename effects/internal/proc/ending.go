package proc

import (
	"context"
	"fmt"
	"time"
)

// A Timeout is written as "90s"; "" is no limit.
type Timeout time.Duration

func (d *Timeout) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration such as \"90s\" or \"10m\"", text)
	}
	*d = Timeout(parsed)
	return nil
}

// Limit gives a context that ends after d, unless that is zero.
func (d Timeout) Limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if d <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(d))
}

// Ending gives the kind of end that a command with this limit came to, and words for it.
func (res Result) Ending(limit Timeout) (outcome, words string) {
	const signals = 64
	switch exits := fmt.Sprintf("exits %d", res.Exit); {
	case res.Exit == 0:
		return "passed", "passes"
	case res.TimedOut:
		return "timeout", fmt.Sprintf("timed out after %s", time.Duration(limit))
	case res.Exit == TimeoutExit:
		return "timeout", exits + " (timed out)"
	case res.Exit == 126:
		return "unrunnable", exits + " (a program cannot be run)"
	case res.Exit == 127:
		return "unrunnable", exits + " (a program was not found)"
	case res.Exit > 128 && res.Exit <= 128+signals:
		return "signal", fmt.Sprintf("was ended by signal %d", res.Exit-128)
	default:
		return "failed", exits
	}
}
