package intent

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
)

// notes is the folder of a run that says which refs its effects have created: for each intent,
// a file of git folders and refs, each ended by a NUL.
const notes = "refs"

// KeepTree spares a tree that is evidence from garbage collection. The handler must be a [Keeper].
func KeepTree(ctx context.Context, req machine.Request, repo *git.Repo, tree string) error {
	return keep(ctx, req, repo, git.RunRef(req.Run, "trees", tree), tree)
}

// KeepMerge is KeepTree for the effect's merge commit.
func KeepMerge(ctx context.Context, req machine.Request, repo *git.Repo, commit string) error {
	return keep(ctx, req, repo, git.RunRef(req.Run, "merges", req.Key), commit)
}

// keep notes a ref only once it has made it. A crash in between leaves one ref too many, never one too few.
func keep(ctx context.Context, req machine.Request, repo *git.Repo, ref, id string) error {
	if created, err := repo.Create(ctx, ref, id); err != nil || !created {
		return err
	}
	name, err := File(req, notes)
	if err != nil {
		return err
	}
	note, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = note.WriteString(repo.Common() + "\x00" + ref + "\x00")
	return errors.Join(err, note.Close())
}

// Keeping is [machine.Func] for a handler that keeps refs for evidence.
func Keeping[With, Out any](f Keeper[With, Out]) machine.Handler { return f }

// A Keeper is a handler that can take back the refs that it kept.
type Keeper[With, Out any] func(context.Context, machine.Request, With) (Out, error)

// Run carries out the effect.
func (f Keeper[With, Out]) Run(ctx context.Context, req machine.Request) (json.RawMessage, error) {
	// A first try can only find its note if the folder is left from a lost run of the same id, whose refs are not ours.
	if dir := filepath.Join(req.RunDir, notes); !req.Retry && git.Exists(filepath.Join(dir, req.Key)) {
		if err := os.RemoveAll(dir); err != nil {
			return nil, err
		}
	}
	return machine.Func(f).Run(ctx, req)
}

// Forget deletes the refs that any Keeper has created for a run which is being discarded.
func (Keeper[With, Out]) Forget(ctx context.Context, req machine.Request) error {
	dir := filepath.Join(req.RunDir, notes)
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, file := range files {
		note, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		fields := strings.Split(string(note), "\x00")
		// What follows the last NUL is nothing, or was cut short.
		for pair := range slices.Chunk(fields[:(len(fields)-1)/2*2], 2) {
			if err := git.DropFrom(ctx, pair[0], pair[1], req.Lock, runVariable(req)); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(dir)
}
