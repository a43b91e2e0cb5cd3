// Package effects carries out what a lifecycle asks for: commands, git, files and documents.
// Each effect's arguments and result are declared in spec/effects.
package effects

import (
	"maps"

	"github.com/machine/machine/effects/internal/checks"
	"github.com/machine/machine/effects/internal/commands"
	"github.com/machine/machine/effects/internal/docs"
	"github.com/machine/machine/effects/internal/environ"
	"github.com/machine/machine/effects/internal/files"
	"github.com/machine/machine/effects/internal/lists"
	"github.com/machine/machine/effects/internal/notes"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/effects/internal/repos"
	"github.com/machine/machine/machine"
)

// Init must be the first call in main, and in TestMain, of a program that uses Handlers.
// Commands run under a watcher, which is the same program started again;
// in that process Init does not return.
func Init() { proc.Init() }

// Handlers returns the built-in effects by name.
func Handlers() map[string]machine.Handler {
	all := commands.Handlers()
	maps.Copy(all, checks.Handlers())
	maps.Copy(all, docs.Handlers())
	maps.Copy(all, environ.Handlers())
	maps.Copy(all, files.Handlers())
	maps.Copy(all, lists.Handlers())
	maps.Copy(all, notes.Handlers())
	maps.Copy(all, repos.Handlers())
	return all
}
