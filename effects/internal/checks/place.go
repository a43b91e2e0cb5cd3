package checks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
)

func (c *checker) inPlace(ctx context.Context, o order) (t *trial, err error) {
	var foreign []string
	if c.req.Retry {
		if foreign, err = c.madeSinceCrash(ctx); err != nil {
			return nil, err
		}
	}
	if t, err = c.runAt(ctx, site{Repo: c.repo, stamp: c.files + ".ended"}, o); err == nil {
		err = c.noteChanges(ctx, t, c.repo, nil)
	}
	if err != nil {
		return nil, err
	}
	t.created = slices.DeleteFunc(t.created, func(path string) bool {
		if slices.Contains(foreign, path) {
			delete(t.made, path)
			t.modified = append(t.modified, path)
			return true
		}
		return false
	})
	return t, nil
}

// madeSinceCrash lists the new files that an earlier try cannot have made. They are someone's
// work, which must not pass for the check's output.
func (c *checker) madeSinceCrash(ctx context.Context) ([]string, error) {
	created, _, err := c.differences(ctx, c.repo)
	if err != nil {
		return nil, err
	}
	list := c.files + ".foreign"
	earlier, _ := os.ReadFile(list) // absent on the first retry
	ended, neverEnded := os.Stat(c.files + ".ended")
	foreign := slices.DeleteFunc(created, func(path string) bool {
		info, err := os.Lstat(filepath.Join(c.repo.Root, path))
		return err == nil && neverEnded == nil && !info.ModTime().After(ended.ModTime()) &&
			!slices.Contains(strings.Split(string(earlier), "\x00"), path)
	})
	return foreign, os.WriteFile(list, []byte(strings.Join(foreign, "\x00")), 0o666)
}

func (c *checker) inThrowaway(ctx context.Context, o order) (t *trial, err error) {
	// A retry finds the same name, and so clears away what was left.
	name := fmt.Sprintf("machine-%.6x", sha256.Sum256([]byte(c.files)))
	scratch := git.Real(c.req.Path(cmp.Or(c.Scratch, os.TempDir())))
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return nil, err
	}
	path := filepath.Join(scratch, name)
	defer func() { err = errors.Join(err, c.repo.RemoveThrowaway(context.WithoutCancel(ctx), path)) }()
	away, err := c.repo.AddThrowaway(ctx, path, o.rev)
	if err != nil {
		return nil, err
	}
	var bySetup []string
	if c.Setup != "" {
		if t, bySetup, err = c.setUp(ctx, site{Repo: away}, o); t != nil || err != nil {
			return t, err
		}
	}
	if t, err = c.runAt(ctx, site{Repo: away}, o); err == nil && o.own {
		err = c.noteChanges(ctx, t, away, bySetup)
	}
	return t, err
}

// noteChanges records what a trial did to its checkout.
func (c *checker) noteChanges(ctx context.Context, t *trial, repo *git.Repo, bySetup []string) (err error) {
	t.created, t.modified, err = c.differences(ctx, repo)
	t.modified = slices.DeleteFunc(t.modified, func(path string) bool { return slices.Contains(bySetup, path) })
	t.made, t.bySetup = map[string]string{}, bySetup
	for _, path := range t.created {
		if digest := git.Digest(filepath.Join(repo.Root, path)); digest != "" {
			t.made[path] = digest
		}
	}
	return err
}

// differences compares a checkout with the tree under test.
func (c *checker) differences(ctx context.Context, repo *git.Repo) (created, modified []string, err error) {
	f, err := repo.Fingerprint(ctx, git.View{Ignore: c.Ignore, Base: c.tree, LeaveNew: true})
	if err != nil {
		return nil, nil, err
	}
	modified, err = repo.Changed(ctx, c.tree, f.Tree)
	return f.New, slices.AppendSeq(modified, maps.Keys(f.Nested)), err
}
