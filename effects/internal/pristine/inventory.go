package pristine

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/effects/internal/git"
)

// An inventory has the untracked files and folders of a checkout, by path.
type inventory map[string]stamp

type stamp struct {
	Size int64       `json:"s,omitempty"`
	Time int64       `json:"t,omitempty"`
	Mode fs.FileMode `json:"m"`
	// Trial says that it was made from work which had not landed, and so may serve no other.
	Trial bool `json:"trial,omitempty"`
}

func (s stamp) same(other stamp) bool {
	return s.Size == other.Size && s.Time == other.Time && s.Mode == other.Mode
}

// add takes in what is at name under root, but for caches.
func (inv inventory) add(root, name string, caches []string) {
	filepath.WalkDir(filepath.Join(root, name), func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		name := file[len(root)+1:]
		if entry.IsDir() && glob.Covers(caches, name) {
			return filepath.SkipDir
		}
		if info, err := entry.Info(); err == nil && entry.IsDir() {
			inv[name] = stamp{Mode: info.Mode()}
		} else if err == nil {
			inv[name] = stamp{Size: info.Size(), Time: info.ModTime().UnixNano(), Mode: info.Mode()}
		}
		return nil
	})
}

func (c *Checkout) list(ctx context.Context, caches []string) (inventory, error) {
	entries, err := c.Untracked(ctx)
	inv := inventory{}
	for _, entry := range entries {
		inv.add(c.Root, entry, caches)
	}
	return inv, err
}

func (inv inventory) markTrials(earlier inventory, trial bool) {
	for name, file := range inv {
		old, ok := earlier[name]
		file.Trial = trial && (!ok || old.Trial || !old.same(file))
		inv[name] = file
	}
}

// sweep removes the untracked files that keep lacks. A folder in which a file of keep has changed
// or gone is removed whole, as it would pass for complete. It reports whether all of keep is there.
func (c *Checkout) sweep(ctx context.Context, keep inventory, caches []string) (intact bool, err error) {
	found, err := c.list(ctx, caches)
	if err != nil {
		return false, err
	}
	spoilt := map[string]bool{}
	for name, file := range keep {
		if now, ok := found[name]; !ok || !now.same(file) {
			spoilt[found.outermost(name)] = true
		}
	}
	var remove func(name string) error
	remove = func(name string) error {
		file := filepath.Join(c.Root, name)
		if !found[name].Mode.IsDir() {
			return os.Remove(file)
		}
		os.Chmod(file, found[name].Mode.Perm()|0o700)
		entries, _ := os.ReadDir(file)
		for _, entry := range entries {
			if inner := name + "/" + entry.Name(); !entry.IsDir() || !glob.Covers(caches, inner) {
				if err := remove(inner); err != nil {
					return err
				}
			}
		}
		os.Remove(file) // It stays if it holds a cache.
		return nil
	}
	for name := range found {
		if _, kept := keep[name]; (!kept || spoilt[name]) && git.Exists(filepath.Join(c.Root, name)) {
			if err := remove(name); err != nil {
				return false, err
			}
		}
	}
	return len(spoilt) == 0, nil
}

// outermost is the topmost folder of the inventory that holds name, or else name.
func (inv inventory) outermost(name string) string {
	top := name
	for dir := name; strings.Contains(dir, "/"); {
		dir = path.Dir(dir)
		if _, ok := inv[dir]; ok {
			top = dir
		}
	}
	return top
}
