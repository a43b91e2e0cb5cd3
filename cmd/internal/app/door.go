package app

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"os"
	"sync/atomic"

	"github.com/machine/machine/machine"
)

// A Door lets one browser in. Its token is shown once and works once, and is traded for a key.
// Only if the token went to a person's terminal is that key a [Presence].
type Door struct {
	Place      machine.Place
	token, key string
	used       atomic.Bool
	terminal   *os.File // nil if it is only for looking
}

// OpenDoor refuses as a decision does, unless the door is only for looking.
func (a App) OpenDoor(readOnly bool) (d *Door, err error) {
	d = &Door{token: rand.Text(), key: rand.Text()}
	if !readOnly {
		if err := a.refuseAgents("ui"); err != nil {
			return nil, err
		} else if d.terminal, err = openTerminal("ui"); err != nil {
			return nil, err
		}
	}
	d.Place, err = a.place()
	return d, err
}

// Invite shows the token. One that can decide goes to the terminal, and never to elsewhere.
func (d *Door) Invite(elsewhere io.Writer, invitation func(token string) string) error {
	if d.terminal != nil {
		defer d.terminal.Close()
		elsewhere = d.terminal
	}
	_, err := io.WriteString(elsewhere, invitation(d.token))
	return err
}

// Trade gives the key to the first who has the token.
func (d *Door) Trade(token string) (key string, ok bool) {
	if !same(token, d.token) || d.used.Swap(true) {
		return "", false
	}
	return d.key, true
}

// Admit reports whether key is the door's, and gives its Presence, which is nil if it may only look.
func (d *Door) Admit(key string) (p Presence, ok bool) {
	if ok = same(key, d.key); ok && d.terminal != nil {
		p = page{}
	}
	return p, ok
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// A page has shown the question by the time that it sends the answer.
type page struct{}

func (page) confirm(context.Context, string, string) error { return nil }
