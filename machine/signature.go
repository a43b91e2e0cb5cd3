package machine

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/machine/machine/machine/internal/sshsig"
	"github.com/machine/machine/spec"
)

// A Signature is an approver's SSH signature of a decision.
type Signature struct {
	Signer string `json:"signer"` // the approver's name
	Text   string `json:"text"`   // as ssh-keygen armors it
}

// A Signer gives an armored SSH signature of statement, in the namespace "machine".
// It is called with the run locked, and only for a decision that can be taken.
type Signer func(ctx context.Context, statement []byte) (string, error)

// KeySigner signs through ssh-keygen, with a private key's file, or a public
// key's whose private half is in ssh-agent. What ssh-keygen prints goes to prompts.
func KeySigner(file string, prompts io.Writer) Signer {
	return func(ctx context.Context, statement []byte) (string, error) {
		text, err := sshsig.Sign(ctx, file, statement, prompts)
		if why, ok := errors.AsType[sshsig.Refusal](err); ok {
			err = errorf(Invalid, "give a private key, or a public one that `ssh-add -L` lists", "cannot sign with %s: %v", file, why)
		}
		return text, err
	}
}

// byPerson reports whether only a person may give an input of this kind.
func (k InputKind) byPerson() bool { return k == Approve || k == Reject || k == Migrate }

func (s Snapshot) checkSigned(in Input) error {
	switch {
	case in.Signature != nil && !in.Kind.byPerson():
		return errorf(Invalid, "", "only approve, reject and migrate take a signature")
	case in.Signature == nil && in.Kind.byPerson() && s.Signed:
		return errorf(Refused, "ask an approver to run `machine "+string(in.Kind)+" "+s.Run+" --key FILE`",
			"the spec of run %s has approvers, so %s needs a signature", s.Run, in.Kind)
	}
	return nil
}

// try is Step for an input that has yet to be signed.
func try(sp *spec.Spec, s Snapshot, in Input) (Entry, error) {
	if in.Kind.byPerson() {
		in.Signature = &Signature{}
	}
	_, entry, err := Step(sp, s, in)
	return entry, err
}

// statement is what is signed to give in to s under sp. Old signatures hold
// only while it is encoded to the same bytes.
func statement(sp *spec.Spec, s Snapshot, in Input) ([]byte, error) {
	in.Signature = nil
	return json.Marshal(struct {
		Run      string          `json:"run"`
		Head     string          `json:"head"`
		Spec     string          `json:"spec"`
		State    string          `json:"state"`
		Ask      string          `json:"ask,omitempty"`
		Bound    json.RawMessage `json:"bound,omitempty"`
		Decision Input           `json:"decision"`
	}{s.Run, s.Head, sp.Source.Hash(), s.Node.State, s.View.Ask, s.Bound, in})
}

// Verify checks the signature of an input that [Step] is about to be given with
// sp and s. It returns the names that the key has among approvers at the input's time.
func Verify(ctx context.Context, approvers []string, sp *spec.Spec, s Snapshot, in Input) ([]string, error) {
	if in.Signature == nil {
		return nil, errorf(Refused, "", "%s is not signed", in.Kind)
	}
	message, err := statement(sp, s, in)
	if err != nil {
		return nil, err
	}
	signers, err := sshsig.Verify(ctx, approvers, in.Time, message, in.Signature.Text)
	if why, ok := errors.AsType[sshsig.Refusal](err); ok {
		err = errorf(Refused, "sign with a key that the spec's approvers list", "the signature does not count: %v", why)
	}
	return signers, err
}

// obey feeds a command's input, with the signature of its Signer and no other.
func (a *advance) obey(ctx context.Context, c Command) error {
	in := c.Input
	if in.Signature = nil; c.Sign == nil {
		return a.feed(in)
	}
	pinned, err := a.Pinned(a.Spec)
	if err != nil {
		return err
	}
	approvers := pinned.Approvers
	if len(approvers) == 0 { // a migration may bring the first
		approvers = a.spec.Approvers
	}
	if len(approvers) == 0 {
		return errorf(Invalid, "leave out --key, or add approvers to the spec and migrate", "the spec of run %s has no approvers, so no key counts", a.Run)
	}
	in.Time, in.Caller = a.opts.Now().UTC().Truncate(time.Second), a.opts.Caller
	if _, err := try(a.spec, a.Snapshot, in); err != nil {
		return err
	}
	message, err := statement(a.spec, a.Snapshot, in)
	if err != nil {
		return err
	}
	in.Signature = &Signature{}
	if in.Signature.Text, err = c.Sign(ctx, message); err != nil {
		return err
	}
	signers, err := Verify(ctx, approvers, a.spec, a.Snapshot, in)
	if err != nil {
		return err
	}
	in.Signature.Signer = signers[0]
	return a.feed(in)
}
