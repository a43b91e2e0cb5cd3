package pristine

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/effects/internal/git"
)

// A Loan is the ignored files that a clean checkout borrows: for each, the checkout that lends it.
type Loan map[string]string

// Borrow finds what the globs match among the ignored files of the lenders. The first that has one lends it.
func Borrow(ctx context.Context, globs []string, lenders ...*git.Repo) (Loan, error) {
	loan := Loan{}
	if len(globs) == 0 {
		return loan, nil
	}
	ignored, errs := make([][]string, len(lenders)), make([]error, len(lenders))
	var wg sync.WaitGroup
	for i, lender := range lenders {
		wg.Go(func() { ignored[i], errs[i] = lender.Ignored(ctx) })
	}
	wg.Wait()
	for i, lender := range slices.Backward(lenders) {
		for _, entry := range ignored[i] {
			for _, name := range wanted(lender.Root, entry, globs) {
				if _, err := os.Stat(filepath.Join(lender.Root, name)); err == nil {
					loan[name] = lender.Root
				}
			}
		}
	}
	return loan, errors.Join(errs...)
}

// wanted gives an ignored entry if the globs match it, or else what they spell out within it.
func wanted(root, entry string, globs []string) (names []string) {
	name, folder := strings.CutSuffix(entry, "/")
	if glob.Covers(globs, name) {
		return []string{name}
	}
	for _, pattern := range globs {
		if folder && strings.HasPrefix(pattern, entry) {
			found, _ := doublestar.Glob(os.DirFS(root), pattern, doublestar.WithFilesOnly())
			if names = append(names, found...); len(found) == 0 && git.Exists(filepath.Join(root, pattern)) {
				names = append(names, filepath.Clean(pattern))
			}
		}
	}
	return names
}

// From lists what one checkout lends.
func (l Loan) From(root string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l)), func(name string) bool { return l[name] != root })
}

// Recipe changes whenever a borrowed file does.
func (l Loan) Recipe(caches []string) string {
	files := inventory{}
	for name, root := range l {
		files.add(root, name, caches)
		if info, err := os.Stat(filepath.Join(root, name)); err == nil && files[name].Mode&os.ModeSymlink != 0 {
			files[name] = stamp{Size: info.Size(), Time: info.ModTime().UnixNano()}
		}
	}
	text, _ := json.Marshal(files) // strings and numbers always encode
	return fmt.Sprintf("carry %x", sha256.Sum256(text))
}

// CopyTo copies, because a link would let a check write to the lender, or load the lender's own packages.
func (l Loan) CopyTo(ctx context.Context, c *Checkout) error {
	tracked, err := c.Tracked(ctx)
	if err != nil {
		return err
	}
	for name, root := range l {
		to := filepath.Join(c.Root, name)
		if slices.ContainsFunc(tracked, git.Paths{Paths: []string{name, name + "/"}}.Has) {
			continue
		}
		if err := git.RemoveAll(to); err != nil {
			return err
		}
		os.MkdirAll(filepath.Dir(to), 0o777) // cp reports what is wrong.
		if out, err := exec.CommandContext(ctx, "cp", "-RHp", "--", filepath.Join(root, name), to).CombinedOutput(); err != nil {
			return fmt.Errorf("carry %s into a clean checkout: %s (%w)", name, bytes.TrimSpace(out), err)
		}
	}
	return nil
}
