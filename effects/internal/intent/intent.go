// Package intent gives a handler what belongs to the effect that it carries out: files, commands, a repository and refs.
package intent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/machine/machine/effects/internal/atomicfile"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

// File names a file in a folder of the run that belongs to this effect, on every retry.
func File(req machine.Request, folder string) (string, error) {
	dir := filepath.Join(req.RunDir, folder)
	return filepath.Join(dir, req.Key), os.MkdirAll(dir, 0o777)
}

// Change identifies the effect's change to a file, on every retry.
func Change(req machine.Request) atomicfile.Change {
	id := sha256.Sum256([]byte(req.RunDir + "\x00" + req.Key))
	return atomicfile.Change{ID: fmt.Sprintf("%x", id[:8]), MarkDir: req.RunDir}
}

// Command prepares a program that runs on behalf of the run.
func Command(req machine.Request, dir string, timeout proc.Timeout, argv ...string) proc.Command {
	return proc.Command{Argv: argv, Dir: dir, Env: []string{runVariable(req)}, Timeout: time.Duration(timeout), Lock: req.Lock}
}

// Progress shows a command of the effect on the terminal, if there is one, and in its [LiveFile].
func Progress(req machine.Request, name string) *proc.Progress {
	if req.RunDir == "" {
		return proc.ShowProgress(req.Progress, "", name)
	}
	return proc.ShowProgress(req.Progress, LiveFile(req.RunDir, req.Key), name)
}

// LiveFile holds a [proc.Live] while the effect with that key runs a command.
func LiveFile(runDir, key string) string { return filepath.Join(runDir, "live", key) }

// Repo opens the checkout that holds dir, for git to work in on behalf of the run.
func Repo(ctx context.Context, req machine.Request, dir string) (*git.Repo, error) {
	repo, err := git.Open(ctx, req.Path(dir), req.Lock, runVariable(req))
	if err == nil {
		repo.Scratch = req.RunDir // so what a kill leaves behind is pruned with the run
	}
	return repo, err
}

func runVariable(req machine.Request) string { return "MACHINE_RUN=" + req.Run }
