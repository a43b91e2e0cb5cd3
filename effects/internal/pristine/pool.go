// Package pristine keeps checkouts that no worker has touched. Each holds the tracked files of one
// tree and what setup made, and nothing that an earlier command left. They stay warm between runs.
package pristine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/machine/machine/effects/internal/git"
)

const (
	// kept is how many checkouts of a pool outlast their use. Any more are made for a busy moment.
	kept = 4
	// holdFor is how long a checkout waits for the next command of the same step.
	holdFor = time.Minute

	// A checkout is POOL/.clean-NAME, as deep as a worktree, so that paths out of both lead to one place.
	// POOL/.clean/NAME has its lock, git folder and record.
	hidden = ".clean"
	// notes is the folder of the store that names each POOL/.clean/NAME in a file.
	notes = "checkouts"
)

// A Checkout is held by one command at a time.
type Checkout struct {
	*git.Repo // nil until it is prepared, or resumed
	Lock      *os.File

	origin      *git.Repo
	path, state string
	spare       bool
}

// A Claim asks for a checkout.
type Claim struct {
	Pool  string // default: a folder of the user's own in the temporary folder
	Store string
	Run   string
	Tree  string
	// Resume asks for the checkout that the run held at this tree, as its last command left it.
	Resume bool
}

// Take finds a checkout that is not in use, or a place for one.
func Take(repo *git.Repo, c Claim) (*Checkout, error) {
	pool, err := openPool(c.Pool)
	if err != nil {
		return nil, fmt.Errorf("make a clean checkout: %w; give it another place with the setting checkouts", err)
	}
	id := fmt.Sprintf("%.4x", sha256.Sum256([]byte(repo.Common())))
	at := func(name string) *Checkout {
		return &Checkout{origin: repo, path: filepath.Join(pool, hidden+"-"+name), state: filepath.Join(pool, hidden, name)}
	}
	names, _ := os.ReadDir(filepath.Join(pool, hidden))
	for _, name := range names {
		co := at(name.Name())
		if co.orphaned() && co.lock() == nil {
			co.remove() // It is in nobody's way if it stays.
			co.Lock.Close()
		}
		if run, tree := co.holder(); c.Resume && run == c.Run && tree == c.Tree && co.lock() == nil {
			if run, tree := co.holder(); run == c.Run && tree == c.Tree {
				co.Repo = repo.Unlisted(co.path, co.gitDir(), co.Lock)
			}
			co.spare = git.Exists(filepath.Join(co.state, "spare"))
			return co, co.unhold()
		}
	}
	for n := 0; ; n++ {
		co := at(fmt.Sprintf("%s-%d", id, n))
		if run, _ := co.holder(); run != "" && run != c.Run {
			continue
		}
		if err := co.lock(); errors.Is(err, syscall.EWOULDBLOCK) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("make a clean checkout: %w", err)
		}
		if co.spare = n >= kept; co.spare {
			os.WriteFile(filepath.Join(co.state, "spare"), nil, 0o666)
		}
		co.note(c.Store)
		return co, co.unhold()
	}
}

func openPool(pool string) (string, error) {
	if pool == "" {
		pool = filepath.Join(os.TempDir(), fmt.Sprintf("machine-clean-%d", os.Getuid()))
		os.MkdirAll(pool, 0o700) // Lstat reports what is wrong.
		info, err := os.Lstat(pool)
		if err != nil {
			return "", err
		}
		if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Getuid() || !info.IsDir() {
			return "", fmt.Errorf("%s is not a folder of yours", pool)
		}
	}
	err := os.MkdirAll(filepath.Join(pool, hidden), 0o777)
	return git.Real(pool), err
}

func (c *Checkout) gitDir() string { return filepath.Join(c.state, "git") }

// repository is the git folder that the checkout was made from, or "".
func (c *Checkout) repository() string {
	common, _ := os.ReadFile(filepath.Join(c.gitDir(), "commondir"))
	return strings.TrimSuffix(string(common), "\n")
}

// orphaned reports whether its repository has been moved or deleted.
func (c *Checkout) orphaned() bool {
	common := c.repository()
	return filepath.IsAbs(common) && !git.Exists(common)
}

// lock takes the state folder itself, which stays for good so that all lock the same thing.
func (c *Checkout) lock() error {
	if err := os.MkdirAll(c.state, 0o777); err != nil {
		return err
	}
	file, err := os.Open(c.state)
	if err != nil {
		return err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		file.Close()
		return err
	}
	c.Lock = file
	return nil
}

// note tells Prune of the checkout. Without that it would only stay longer.
func (c *Checkout) note(store string) {
	dir := filepath.Join(store, notes)
	if store != "" && os.MkdirAll(dir, 0o777) == nil {
		// It is a file, as a link out of the repository would keep Gemini's sandbox from starting any command.
		note := filepath.Join(dir, fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.state))))
		if text, _ := os.ReadFile(note); string(text) != c.state {
			os.WriteFile(note, []byte(c.state), 0o666)
		}
	}
}

func (c *Checkout) holder() (run, tree string) {
	name := filepath.Join(c.state, "held")
	if info, err := os.Stat(name); err == nil && time.Since(info.ModTime()) < holdFor {
		text, _ := os.ReadFile(name)
		fmt.Sscanf(string(text), "%q %q", &run, &tree)
	}
	return run, tree
}

func (c *Checkout) unhold() error {
	if err := os.Remove(filepath.Join(c.state, "held")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, c.Lock.Close())
	}
	return nil
}

// Hold gives the checkout back as it is, for the run's next command.
func (c *Checkout) Hold(run, tree string) error {
	err := os.WriteFile(filepath.Join(c.state, "held"), fmt.Appendf(nil, "%q %q", run, tree), 0o666)
	return errors.Join(err, c.Lock.Close())
}

// Release gives the checkout back.
func (c *Checkout) Release() (err error) {
	if c.spare {
		err = c.remove()
	}
	return errors.Join(err, c.Lock.Close())
}

func (c *Checkout) remove() error {
	return errors.Join(git.RemoveAll(c.recordFile()), git.RemoveAll(c.path), git.RemoveAll(c.gitDir()))
}

// Prune removes the checkouts of a store that have not been used for some time.
// A store that was copied has notes of those of the original, which are left alone.
func Prune(repo *git.Repo, store string, age time.Duration) error {
	entries, _ := os.ReadDir(filepath.Join(store, notes))
	for _, entry := range entries {
		note := filepath.Join(store, notes, entry.Name())
		text, err := os.ReadFile(note)
		state := string(text)
		if err != nil || filepath.Base(filepath.Dir(state)) != hidden {
			continue
		}
		c := &Checkout{path: filepath.Dir(state) + "-" + filepath.Base(state), state: state}
		if common := c.repository(); common != repo.Common() && git.Exists(common) {
			continue
		}
		if info, err := os.Stat(c.recordFile()); err == nil && time.Since(info.ModTime()) < age {
			continue
		}
		if git.Exists(state) && c.lock() != nil {
			continue
		}
		err = errors.Join(c.remove(), os.Remove(note))
		if c.Lock.Close(); err != nil {
			return err
		}
	}
	return nil
}
