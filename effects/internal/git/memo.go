package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The effects of one step ask git much the same, and each question costs a process.
var (
	// facts holds answers that follow from object ids alone, by repository and question.
	facts memo[string]
	// checkouts holds where the git folders of a checkout are, by its top.
	checkouts memo[checkout]
)

// A memo is a small cache. The zero value is empty.
type memo[T any] struct {
	mu    sync.Mutex
	known map[string]T
}

func (m *memo[T]) get(key string) (T, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.known[key]
	return value, ok
}

func (m *memo[T]) put(key string, value T) {
	const most = 256
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil || len(m.known) >= most {
		m.known = map[string]T{}
	}
	m.known[key] = value
}

func (r *Repo) fact(question ...string) string {
	return r.common + "\x00" + strings.Join(question, "\x00")
}

// compare runs diff-tree on two ids.
func (r *Repo) compare(ctx context.Context, from, to string, flags ...string) (string, error) {
	const longest = 64 << 10
	from, to = r.knownTree(from), r.knownTree(to)
	if from == to {
		return "", nil
	}
	args := append([]string{"diff-tree", "-r", "--no-renames", "--ignore-submodules=none"}, flags...)
	args = append(args, from, to, "--")
	if out, ok := facts.get(r.fact(args...)); ok {
		return out, nil
	}
	out, err := r.ask(ctx, append([]string{"-c", "core.quotePath=false"}, args...)...)
	if err == nil && len(out) <= longest {
		facts.put(r.fact(args...), out)
	}
	return out, err
}

// knownTree returns the tree of an id if git has told it, or else the id.
func (r *Repo) knownTree(id string) string {
	if tree, ok := facts.get(r.fact("tree", id)); ok {
		return tree
	}
	return id
}

// A checkout is what git said of a folder while its .git was link.
type checkout struct {
	gitDir, common string
	link           os.FileInfo
}

func (r *Repo) remember() {
	if link, err := os.Lstat(filepath.Join(r.Root, ".git")); err == nil {
		checkouts.put(r.Root, checkout{r.gitDir, r.common, link})
	}
}

// recall fills in r if its Root is the top of a known checkout that is linked as before.
func (r *Repo) recall() bool {
	c, ok := checkouts.get(r.Root)
	if !ok || Real(r.Root) != r.Root || !Exists(filepath.Join(c.gitDir, "HEAD")) {
		return false
	}
	link, err := os.Lstat(filepath.Join(r.Root, ".git"))
	if err != nil || !os.SameFile(link, c.link) || link.IsDir() != c.link.IsDir() || !link.IsDir() && !link.ModTime().Equal(c.link.ModTime()) {
		return false
	}
	r.gitDir, r.common = c.gitDir, c.common
	return true
}
