package testscript

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	script "github.com/rogpeppe/go-internal/testscript"
)

// madeIn is the folder that stood for $WORK when the fixtures in testdata/release were made.
const madeIn = "/project/"

// TestMain lends the scenarios in testdata/release three programs, so that they need only Go and git.
func TestMain(m *testing.M) {
	script.Main(m, map[string]func(){"unpack": helper(unpack), "relocate": helper(relocate), "prints": helper(prints)})
}

// helper fails with a status that machine never has, so that `exits` cannot take it for the expected one.
func helper(run func(work string, args []string) error) func() {
	return func() {
		err := errors.New("only a scenario can run this")
		if work := os.Getenv("WORK"); work != "" {
			err = run(work, os.Args[1:])
		}
		if exit, ok := err.(*exec.ExitError); ok {
			os.Exit(exit.ExitCode())
		} else if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", os.Args[0], err)
			os.Exit(99)
		}
	}
}

// unpack FILE puts the files of a .tar.gz in $WORK, and its repository in the place of the scenario's.
func unpack(work string, args []string) error {
	if len(args) != 1 {
		return errors.New("usage: unpack FILE")
	}
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(work, "repo")); err != nil {
		return err
	}
	for files := tar.NewReader(plain); ; {
		h, err := files.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		switch path := filepath.Join(work, h.Name); {
		case !filepath.IsLocal(h.Name):
			err = fmt.Errorf("%s is outside the scratch folder", h.Name)
		case h.Typeflag == tar.TypeDir:
			err = os.MkdirAll(path, 0o777)
		default:
			var data []byte
			if data, err = io.ReadAll(files); err == nil {
				err = os.WriteFile(path, data, h.FileInfo().Mode().Perm())
			}
		}
		if err != nil {
			return err
		}
	}
}

// relocate moves the runs and worktrees of $WORK/repo from madeIn to $WORK.
// Journals and specs are hashed, so they keep the old paths.
func relocate(work string, _ []string) error {
	gitDir := filepath.Join(work, "repo", ".git")
	checkouts := []string{filepath.Dir(gitDir)}
	// Not `git worktree repair`, which would follow the old paths if they exist.
	pointers, _ := filepath.Glob(filepath.Join(gitDir, "worktrees", "*", "gitdir"))
	for _, pointer := range pointers {
		back, err := repoint(pointer, work)
		if err == nil {
			_, err = repoint(back, work)
		}
		if err != nil {
			return err
		}
		checkouts = append(checkouts, filepath.Dir(back))
	}
	for _, dir := range checkouts {
		if out, err := exec.Command("git", "-C", dir, "update-index", "-q", "--refresh").CombinedOutput(); err != nil {
			return fmt.Errorf("refresh the index of %s: %s (%w)", dir, out, err)
		}
	}
	db, err := sqlite3.OpenFlags(filepath.Join(gitDir, "machine", "machine.db"), sqlite3.OPEN_READWRITE)
	if err != nil {
		return err
	}
	return errors.Join(
		db.CreateFunction("moved", 1, 0, func(ctx sqlite3.Context, arg ...sqlite3.Value) {
			ctx.ResultText(moved(arg[0].Text(), work))
		}),
		db.Exec("UPDATE runs SET snapshot = moved(snapshot)"),
		db.Close(),
	)
}

// moved rewrites the paths in a snapshot. A gate that is bound to file.stat holds some in a digest too,
// which is worked out here as the first release did, so that a change of method shows as a stale approval.
func moved(snapshot, work string) string {
	snapshot = strings.ReplaceAll(snapshot, madeIn, work+"/")
	var s struct {
		Bound struct {
			Files  []struct{ Path, Kind, Hash string }
			Digest string
		}
	}
	if json.Unmarshal([]byte(snapshot), &s) != nil || len(s.Bound.Files) == 0 || s.Bound.Digest == "" {
		return snapshot
	}
	digest := sha256.New()
	for _, f := range s.Bound.Files {
		fmt.Fprintf(digest, "%q %s %s\n", f.Path, f.Kind, f.Hash)
	}
	return strings.ReplaceAll(snapshot, s.Bound.Digest, fmt.Sprintf("%x", digest.Sum(nil)))
}

// repoint rewrites one of git's pointer files, and returns its new line.
func repoint(file, work string) (string, error) {
	old, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	text := strings.Replace(string(old), madeIn, work+"/", 1)
	return strings.TrimSpace(text), os.WriteFile(file, []byte(text), 0o666)
}
