package checks

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/results"
)

// shelf is the folder of the store in which runs share what commands gave on trees.
const shelf = "results"

// A baseline is what a command gave on the base.
type baseline struct {
	Exit    int
	Outcome string
	List    string   // the hash of tests
	Set     []string // the runners' variables that were set
	tests   results.List
}

func (b *baseline) ran() bool { return b.Outcome == "passed" || b.Outcome == "failed" }

// lists is the folder for this run's lists of tests.
func (c *checker) lists() string { return filepath.Join(c.req.RunDir, "tests") }

// key names all that the results of a command on a tree depend on, as far as that can be known.
func (c *checker) key(command string, trees ...string) string {
	text, _ := json.Marshal([]any{trees, command, c.Setup, c.Names, c.Env, c.Neutral}) // these always encode
	return fmt.Sprintf("%x.json", sha256.Sum256(text))
}

// base gives the results of a command on the base, running it there only if they are not known.
func (c *checker) base(ctx context.Context, command string) (*baseline, error) {
	return c.resultsOn(ctx, c.Against.Base, command)
}

func (c *checker) resultsOn(ctx context.Context, rev, command string) (*baseline, error) {
	if b := c.bases[rev+command]; b != nil {
		return b, nil
	}
	tree, err := c.repo.Tree(ctx, rev)
	if err != nil {
		return nil, err
	}
	if err := intent.KeepTree(ctx, c.req, c.repo, tree); err != nil {
		return nil, err
	}
	// What may have gone wrong by chance serves only this run. Unless it is a plain failure, only this tree.
	files := []string{c.shelved(command, tree), filepath.Join(c.lists(), c.key(command, tree)), filepath.Join(c.lists(), c.key(command, tree, c.tree))}
	var b *baseline
	for i := 0; i < len(files) && b == nil; i++ {
		b = c.recall(files[i])
	}
	if b == nil {
		t, err := c.try(ctx, order{command: command, rev: rev, log: c.files + ".base.log"})
		if err != nil {
			return nil, err
		}
		file := files[2]
		if t.reusable() {
			file = files[0]
		} else if t.outcome == "failed" && len(t.tests) == 0 && !c.Against.Named {
			file = files[1]
		}
		if b, err = c.remember(file, t); err != nil {
			return nil, err
		}
	}
	c.bases[rev+command] = b
	return b, nil
}

func (c *checker) shelved(command, tree string) string {
	return filepath.Join(c.req.StateDir, shelf, c.key(command, tree))
}

// shelve keeps the results of the tree under test, which may become the base of the next change.
// A failure does not replace what is known.
func (c *checker) shelve(t *trial, ok bool) (err error) {
	if file := c.shelved(c.Command, c.tree); t.reusable() && len(t.modified) == 0 && (ok || !git.Exists(file)) {
		_, err = c.remember(file, t)
	}
	return err
}

// reusable reports whether a run is whole, and owes nothing to a worker's files.
func (t *trial) reusable() bool {
	explained := t.outcome == "failed" && t.tests.Count(results.Failed) > 0
	return (t.outcome == "passed" || explained) && t.problem == "" && len(t.borrowed) == 0 && t.tests.Count(results.Broken) == 0
}

func (c *checker) remember(file string, t *trial) (b *baseline, err error) {
	b = &baseline{Exit: t.exit, Outcome: t.outcome, Set: c.set, tests: t.tests}
	if b.List = filepath.Base(t.saved); t.saved == "" || os.Link(t.saved, filepath.Join(filepath.Dir(file), b.List)) != nil {
		if b.List, err = t.tests.Save(filepath.Dir(file)); err != nil {
			return nil, err
		}
	}
	text, _ := json.Marshal(b) // strings and numbers always encode
	return b, os.WriteFile(file, text, 0o666)
}

// recall gives nil for what is absent or damaged, or may have been narrowed by another's variables.
func (c *checker) recall(file string) *baseline {
	var b baseline
	text, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(text, &b) != nil || len(b.Set) > 0 && !slices.Equal(b.Set, c.set) {
		return nil
	}
	if b.tests, err = results.Load(filepath.Dir(file), b.List); err != nil {
		return nil
	}
	return &b
}

// Prune removes the shared results that are older than age.
func Prune(store string, age time.Duration) (err error) {
	entries, _ := os.ReadDir(filepath.Join(store, shelf))
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil && time.Since(info.ModTime()) >= age {
			err = errors.Join(err, os.RemoveAll(filepath.Join(store, shelf, entry.Name())))
		}
	}
	return err
}
