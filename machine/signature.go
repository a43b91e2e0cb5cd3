package machine

import (
	"context"
	"errors"
	"io"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/sshsig"
	"github.com/machine/machine/spec"
)

// A Signer gives an armored SSH signature of statement, in the namespace "machine".
// It is called with the run locked, and only for a decision that can be taken.
type Signer func(ctx context.Context, statement []byte) (string, error)

// KeySigner signs through ssh-keygen, with a private key's file, or a public
// key's whose private half is in ssh-agent. What ssh-keygen prints goes to prompts.
func KeySigner(file string, prompts io.Writer) Signer {
	return func(ctx context.Context, statement []byte) (string, error) {
		text, err := sshsig.Sign(ctx, file, statement, prompts)
		if why, ok := errors.AsType[sshsig.Refusal](err); ok {
			err = core.Errorf(Invalid, "give a private key, or a public one that `ssh-add -L` lists", "cannot sign with %s: %v", file, why)
		}
		return text, err
	}
}

// Verify checks the signature of an input that [Step] is about to be given with
// sp and s. It returns the names that the key has among approvers at the input's time.
func Verify(ctx context.Context, approvers []string, sp *spec.Spec, s Snapshot, in Input) ([]string, error) {
	if in.Signature == nil {
		return nil, core.Errorf(Refused, "", "%s is not signed", in.Kind)
	}
	message, err := core.Statement(sp, s, in)
	if err != nil {
		return nil, err
	}
	signers, err := sshsig.Verify(ctx, approvers, in.Time, message, in.Signature.Text)
	if why, ok := errors.AsType[sshsig.Refusal](err); ok {
		err = core.Errorf(Refused, "sign with a key that the spec's approvers list", "the signature does not count: %v", why)
	}
	return signers, err
}

// sign gives a command's input, to be decided under sp, with the signature of its Signer and no other.
func (a *advance) sign(ctx context.Context, c Command, sp *spec.Spec) (Input, error) {
	in := a.stamp(c.Input)
	if in.Signature = nil; c.Sign == nil {
		return in, nil
	}
	approvers := a.lifecycle.Approvers
	if len(approvers) == 0 { // a migration may bring the first
		approvers = sp.Approvers
	}
	if len(approvers) == 0 {
		return in, core.Errorf(Invalid, "leave out --key, or add approvers to the spec and migrate", "the spec of run %s has no approvers, so no key counts", a.Run)
	}
	return Sign(ctx, approvers, sp, a.Snapshot, in, c.Sign)
}

// Sign gives in with the signature that [Verify] accepts. It asks signer only about a decision that s can take.
// With no signer it finds out just that.
func Sign(ctx context.Context, approvers []string, sp *spec.Spec, s Snapshot, in Input, signer Signer) (Input, error) {
	if _, err := core.DryRun(sp, s, in); err != nil || signer == nil {
		return in, err
	}
	message, err := core.Statement(sp, s, in)
	if err != nil {
		return in, err
	}
	in.Signature = &Signature{}
	if in.Signature.Text, err = signer(ctx, message); err != nil {
		return in, err
	}
	signers, err := Verify(ctx, approvers, sp, s, in)
	if err == nil {
		in.Signature.Signer = signers[0]
	}
	return in, err
}
