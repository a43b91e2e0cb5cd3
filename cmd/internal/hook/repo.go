package hook

import (
	"os"
	"path/filepath"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/machine"
)

// A repo is a store that the event may concern.
type repo struct {
	*app.Store
	checkouts
	runs    []*run // the unfinished ones, newest first
	stepped bool
}

// checkouts knows those of one repository.
type checkouts struct {
	main string
	tops map[string]string // what checkoutOf has found
}

func newCheckouts(main string) checkouts { return checkouts{main, map[string]string{}} }

// nearestStore looks upwards from path, out of submodules too.
func nearestStore(path, state string) (machine.Place, bool) {
	for filepath.IsAbs(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if place, err := machine.Locate(path, state); err == nil {
				if _, err := os.Lstat(place.State); err == nil {
					return place, true
				}
				if machine.Within(place.Root, path) {
					path = place.Root
				}
			}
		}
		if path == filepath.Dir(path) {
			break
		}
		path = filepath.Dir(path)
	}
	return machine.Place{}, false
}

// checkoutOf gives the top of the repository's checkout that holds path, or "".
// Worktrees may lie inside the main checkout; a submodule is part of the checkout around it.
func (r checkouts) checkoutOf(path string) string {
	if path == r.main {
		return path
	}
	top, known := r.tops[path]
	if known || !filepath.IsAbs(path) || path == filepath.Dir(path) {
		return top
	}
	if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
		if other, err := machine.Locate(path, ""); err == nil && other.Root == r.main {
			top = path
		}
	}
	if top == "" {
		top = r.checkoutOf(filepath.Dir(path))
	}
	r.tops[path] = top
	return top
}
