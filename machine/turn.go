package machine

import "context"

// Turn waits until the runs that asked for a queue earlier have left it. A run leaves when it next
// pauses, or its process dies. Without a [Runtime] there are no other runs, and it returns at once.
func (r Request) Turn(ctx context.Context, queue string) error {
	a := r.advance
	// A run that this command's own holder steps would wait for ever.
	if a == nil || a.queues[queue] {
		return nil
	}
	ticket, err := a.locks.Join(queue, r.Run)
	if err != nil {
		return err
	}
	a.queues[queue] = true
	a.leave = append(a.leave, func() {
		ticket.Leave()
		delete(a.queues, queue)
	})
	if ahead, err := ticket.Ahead(); err != nil {
		return err
	} else if a.opts.Queued != nil {
		a.opts.Queued(r.Run, ahead)
	}
	return ticket.Wait(ctx)
}
