// Package repos holds the git effects.
package repos

import (
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{
		"git.ancestry":    machine.Func(gitAncestry),
		"git.changes":     intent.Keeping(gitChanges),
		"git.checkout":    machine.Func(gitCheckout),
		"git.cleanup":     machine.Func(gitCleanup),
		"git.commit":      machine.Func(gitCommit),
		"git.fetch":       machine.Func(gitFetch),
		"git.fingerprint": machine.Func(gitFingerprint),
		"git.graft":       machine.Func(gitGraft),
		"git.land":        machine.Func(gitLand),
		"git.merge":       intent.Keeping(gitMerge),
		"git.push":        machine.Func(gitPush),
		"git.subjects":    machine.Func(gitSubjects),
		"git.worktree":    machine.Func(gitWorktree),
	}
}
