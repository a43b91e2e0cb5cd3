package travel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/audit"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// recentPolicies is how many changes to the trusted branch's specs are looked back over.
const recentPolicies = 10

// trust fetches the branch whose specs a run may have, and gives its name and its local ref.
func (t *Remote) trust(ctx context.Context) (branch, ref string, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if t.trusted == "" {
		if t.trusted, err = t.git.Head(ctx); err != nil {
			return "", "", err
		}
	}
	var tip string
	if t.trusted != "" {
		tip, err = t.git.FetchBranch(ctx, t.trusted)
	}
	if err == nil && tip == "" {
		err = machine.Errorf(machine.Invalid, "push it, or name another with `git config machine.trust BRANCH`",
			"%s has no %s to take specs from", t.Name, strings.TrimSpace("branch "+t.trusted))
	}
	return t.trusted, t.git.Tracking(t.trusted), err
}

// admit replays a run, whose spec must be that of the trusted branch or of one of alsoTrust.
// One that it has been migrated from may also be an earlier one of that branch.
func (t *Remote) admit(ctx context.Context, v *Verified, alsoTrust []string) (*audit.Admitted, error) {
	branch, ref, err := t.trust(ctx)
	if err != nil {
		return nil, err
	}
	trusted := append([]string{ref}, alsoTrust...)
	run, err := audit.Admit(ctx, t.Runtime, v.record, trusted)
	found, refused := errors.AsType[audit.Finding](err)
	if !refused {
		return run, err
	}
	if earlier, _ := t.git.Before(ctx, ref, spec.Folder, recentPolicies); len(earlier) > 0 { // without them, the refusal stands
		if run, err = audit.Admit(ctx, t.Runtime, v.record, slices.Concat(trusted, earlier)); err == nil {
			for _, rev := range trusted {
				if commit, _ := t.git.Commit(ctx, rev); commit == run.Trusted {
					return run, nil
				}
			}
			return nil, Outdated{v.Run, run.Trusted, t.Name + "/" + branch}
		}
	}
	cause, _ := errors.AsType[*machine.Error](found)
	return nil, machine.Errorf(machine.Refused, cause.Hint, "run %s is refused: %v", v.Run, found)
}

// An Outdated run is sound under a spec that the trusted branch had at Commit, and has no longer.
type Outdated struct{ Run, Commit, Branch string }

func (e Outdated) Error() string {
	return fmt.Sprintf("run %s is refused: it has the policy of commit %.12s, and %s has changed that since", e.Run, e.Commit, e.Branch)
}

// Unwrap makes it a refusal.
func (e Outdated) Unwrap() error {
	return machine.Errorf(machine.Refused, fmt.Sprintf("pull and push accept it with --trust %.12s; then `machine migrate %s` moves it to the new one", e.Commit, e.Run), "%s", e.Error())
}
