// Package effects carries out what a lifecycle asks for: commands, git, files and documents.
// Each effect's arguments and result are declared in spec/effects.
package effects

import (
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

// Init must be the first call in main, and in TestMain, of a program that uses Handlers.
// Commands run under a watcher, which is the same program started again;
// in that process Init does not return.
func Init() { proc.Init() }

// Handlers returns the built-in effects by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{
		// Keep this table sorted.
		"args.parse":      machine.Func(argsParse),
		"check":           machine.Func(check),
		"doc.lists":       machine.Func(docLists),
		"doc.markdown":    machine.Func(docMarkdown),
		"doc.paths":       machine.Func(docPaths),
		"doc.records":     machine.Func(docRecords),
		"doc.set":         machine.Func(docSet),
		"doc.yaml":        machine.Func(docYAML),
		"exec":            machine.Func(execProgram),
		"file.append":     machine.Func(fileAppend),
		"file.create":     machine.Func(fileCreate),
		"file.glob":       machine.Func(fileGlob),
		"file.move":       machine.Func(fileMove),
		"file.read":       machine.Func(fileRead),
		"file.remove":     machine.Func(fileRemove),
		"file.search":     machine.Func(fileSearch),
		"file.stat":       machine.Func(fileStat),
		"file.write":      machine.Func(fileWrite),
		"git.ancestry":    machine.Func(gitAncestry),
		"git.changes":     machine.Func(gitChanges),
		"git.checkout":    machine.Func(gitCheckout),
		"git.cleanup":     machine.Func(gitCleanup),
		"git.commit":      machine.Func(gitCommit),
		"git.fingerprint": machine.Func(gitFingerprint),
		"git.graft":       machine.Func(gitGraft),
		"git.land":        machine.Func(gitLand),
		"git.merge":       machine.Func(gitMerge),
		"git.worktree":    machine.Func(gitWorktree),
		"graph.order":     machine.Func(graphOrder),
		"shell.programs":  machine.Func(shellPrograms),
	}
}
