package commands

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
)

func (c *checker) runInPlace(ctx context.Context, repo *git.Repo) error {
	var foreign []string
	if c.req.Retry {
		var err error
		if foreign, err = c.madeSinceCrash(ctx, repo); err != nil {
			return err
		}
	}
	if err := c.runCommand(ctx, repo.Root); err != nil {
		return err
	}
	created, modified, err := c.differences(ctx, repo, c.out.Tree)
	for _, path := range created {
		if slices.Contains(foreign, path) {
			modified = append(modified, path)
		} else {
			c.out.Created = append(c.out.Created, path)
		}
	}
	c.out.Modified = sorted(modified)
	return err
}

// madeSinceCrash lists the new files that an earlier try cannot have made. They are someone's
// work, which must not pass for the check's output.
func (c *checker) madeSinceCrash(ctx context.Context, repo *git.Repo) ([]string, error) {
	created, _, err := c.differences(ctx, repo, c.out.Tree)
	if err != nil {
		return nil, err
	}
	list := c.files + ".foreign"
	earlier, _ := os.ReadFile(list) // absent on the first retry
	ended, neverEnded := os.Stat(c.files + ".ended")
	foreign := slices.DeleteFunc(created, func(path string) bool {
		info, err := os.Lstat(filepath.Join(repo.Root, path))
		return err == nil && neverEnded == nil && !info.ModTime().After(ended.ModTime()) &&
			!slices.Contains(strings.Split(string(earlier), "\x00"), path)
	})
	return foreign, os.WriteFile(list, []byte(strings.Join(foreign, "\x00")), 0o666)
}

func (c *checker) runAway(ctx context.Context, repo *git.Repo) (err error) {
	// A retry finds the same name, and so clears away what was left.
	name := fmt.Sprintf("machine-%.6x", sha256.Sum256([]byte(c.files)))
	scratch := git.Real(c.req.Path(cmp.Or(c.Scratch, os.TempDir())))
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return err
	}
	path := filepath.Join(scratch, name)
	defer func() { err = errors.Join(err, repo.RemoveThrowaway(context.WithoutCancel(ctx), path)) }()
	away, err := repo.AddThrowaway(ctx, path, c.Tree)
	if err != nil {
		return err
	}
	var bySetup []string
	if c.Setup != "" {
		if err := c.run(ctx, away.Root, c.Setup, io.Discard); err != nil {
			return err
		}
		if c.out.Exit != 0 {
			c.out.Outcome, c.out.Ending = "setup", "could not run, as setup "+c.out.Ending
			return nil
		}
		if _, bySetup, err = c.differences(ctx, away, c.out.Tree); err != nil {
			return err
		}
	}
	if err := c.runCommand(ctx, away.Root); err != nil {
		return err
	}
	created, modified, err := c.differences(ctx, away, c.out.Tree)
	modified = slices.DeleteFunc(modified, func(path string) bool { return slices.Contains(bySetup, path) })
	c.out.Created, c.out.Modified = sorted(created), sorted(modified)
	return err
}

// differences compares a checkout with a tree.
func (c *checker) differences(ctx context.Context, repo *git.Repo, tree string) (created, modified []string, err error) {
	f, err := repo.Fingerprint(ctx, git.View{Ignore: c.Ignore, Base: tree, LeaveNew: true})
	if err != nil {
		return nil, nil, err
	}
	modified, err = repo.Changed(ctx, tree, f.Tree)
	return f.New, slices.AppendSeq(modified, maps.Keys(f.Nested)), err
}

// sorted is never nil, which would be null in a result.
func sorted(paths []string) []string {
	return append([]string{}, slices.Sorted(slices.Values(paths))...)
}
