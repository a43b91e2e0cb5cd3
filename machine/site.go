package machine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/repo"
	"github.com/machine/machine/spec/data"
)

// home is the checkout that holds the store, or "" if the store is kept outside any, as in a bare repository.
func (r *Runtime) home() string {
	if found, _ := repo.Find(r.Place.Dir); found.Bare {
		return ""
	}
	parent := filepath.Dir(r.Place.State)
	for _, dir := range []string{r.Place.Dir, parent, filepath.Dir(parent)} {
		p, err := Locate(dir, "")
		if err == nil && p.State == r.Place.State {
			return p.Root
		}
	}
	if found, _ := repo.Find(parent); core.Within(found.Main, r.Place.State) {
		return found.Main
	}
	return ""
}

func (r *Runtime) siteAt(main, home string) *Site {
	if home == "" {
		return &Site{Main: main}
	}
	return &Site{Main: main, Home: home, Inode: r.inode()}
}

// inode is that of the folder above the store, whose own is not made until its first write.
func (r *Runtime) inode() uint64 {
	info, err := os.Stat(filepath.Dir(r.Place.State))
	if err != nil {
		return 0
	}
	return info.Sys().(*syscall.Stat_t).Ino
}

// formerHome is where the store was when s last moved, if it is elsewhere now.
func (r *Runtime) formerHome(s Snapshot) string {
	was := s.Site.Home
	if s.Phase == Final || was == "" || was == r.Place.Root && core.Within(was, r.Place.State) {
		return ""
	}
	if now := r.home(); now == "" || now == was {
		return ""
	}
	return was
}

// relocate journals that the repository has been moved or copied, if it has, once its worktrees have followed.
func (a *advance) relocate() error {
	former := a.formerHome(a.Snapshot)
	if former == "" {
		return nil
	}
	home, inode := a.home(), a.inode()
	var followed repo.Followed
	found, err := repo.Find(home)
	if err == nil && found.Main == home {
		followed, err = found.Relink(repo.Move{Former: former, Copied: inode != a.Site.Inode,
			Used: append(pathsIn(a.Vars, a.Input), a.Dir, a.Checkout)})
	}
	if err != nil {
		return fmt.Errorf("run %s lived in %s, and cannot follow to %s: %w", a.Run, former, home, err)
	}
	err = a.apply(Input{Kind: Relocate, Inode: inode, Renames: append([]Rename{{From: former, To: home}}, followed.Renames...)})
	a.Says = append(a.Says, followed.Notes...)
	return err
}

// siteOf works out where a run of the first release lives, which journalled only its folder.
func (r *Runtime) siteOf(s Snapshot) (*Site, error) {
	home := r.home()
	if err := r.checkAtHome(s, home); err != nil {
		return nil, err
	}
	own, _ := Locate(s.Dir, "")
	return r.siteAt(cmp.Or(own.Root, home, s.Dir), home), nil
}

// checkAtHome refuses such a run if its folder is not with this store, since it cannot tell how its paths have changed.
func (r *Runtime) checkAtHome(s Snapshot, home string) error {
	first := s
	for first.Parent != "" && first.Site == (Site{}) { // a child may rightly be elsewhere
		parent, err := r.snapshot(first.Parent)
		if err != nil {
			break
		}
		first = parent
	}
	started, gone := Locate(first.Dir, "")
	atHome := home == "" || started.Root == home || first.Site.Home == home && first.Renamed == nil || gone == nil && core.Within(home, started.Dir) ||
		gone != nil && slices.ContainsFunc(append(pathsIn(s.Vars), first.Dir), func(path string) bool { return core.Within(home, path) })
	if !atHome {
		return core.Errorf(Refused, "go on in the original, or move the repository back, or leave symbolic links to it and its worktrees in the old place",
			"run %s was started in %s, and its store is now in %s; it is from an older version of machine, and cannot follow a repository that is moved or copied", s.Run, first.Dir, home)
	}
	return nil
}

// checkReach refuses an effect that would act on a repository which the run has left.
func (a *advance) checkReach(s Snapshot, intent *Intent) error {
	if a.Stranded != nil || len(s.Renamed) == 0 {
		return a.Stranded
	}
	for _, path := range slices.Concat([]string{s.Dir}, pathsIn(intent.With), pathsInCommands(intent.With)) {
		if left := leftBehind(s, path); left != "" {
			return core.Errorf(Refused, "go on in the original; or, if that is gone, leave a symbolic link there",
				"effect %s would act on %s, which belongs to %s, and run %s has left that for %s", intent.Name, path, left, s.Run, s.Site.Home)
		}
	}
	return nil
}

// leftBehind gives the former folder of s that path belongs to, or "".
func leftBehind(s Snapshot, path string) string {
	for dir, rest := path, ""; dir != "/"; dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(real, rest)
			break
		}
	}
	owner, _ := repo.Find(path)
	for _, r := range s.Renamed {
		if owner.Main != s.Site.Home && (owner.Main == r.From || core.Within(r.From, path) && !core.Within(s.Site.Home, path)) {
			return r.From
		}
	}
	return ""
}

// pathsIn lists the strings in some JSON values that are absolute paths.
func pathsIn(values ...json.RawMessage) []string {
	return slices.DeleteFunc(stringsIn(values...), func(text string) bool { return !filepath.IsAbs(text) || strings.Contains(text, "\n") })
}

// pathsInCommands lists the absolute paths that stand in an effect's shell lines.
func pathsInCommands(with json.RawMessage) (paths []string) {
	for _, line := range stringsIn(data.Lookup(with, "argv"), data.Lookup(with, "command"), data.Lookup(with, "setup")) {
		words := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t\n\"'`;&|()<>=:", c) })
		paths = append(paths, slices.DeleteFunc(words, func(word string) bool { return !filepath.IsAbs(word) })...)
	}
	return paths
}

func stringsIn(values ...json.RawMessage) (texts []string) {
	for _, value := range values {
		dec := json.NewDecoder(bytes.NewReader(value))
		for token, err := dec.Token(); err == nil; token, err = dec.Token() {
			if text, ok := token.(string); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
