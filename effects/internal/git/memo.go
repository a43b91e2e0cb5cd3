package git

import (
	"context"
	"fmt"
	"strings"
	"sync"
)

// facts holds answers that follow from object ids alone, by repository and question.
// The effects of one step ask git much the same, and each question costs a process.
var facts memo

// A memo is a small cache. The zero value is empty.
type memo struct {
	mu    sync.Mutex
	known map[string]string
}

func (m *memo) get(key string) (string, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.known[key]
	return value, ok
}

func (m *memo) put(key, value string) {
	const most = 256
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil || len(m.known) >= most {
		m.known = map[string]string{}
	}
	m.known[key] = value
}

func (r *Repo) fact(question ...string) string {
	// In a repository that is not plain, a commit may be replaced by another.
	return fmt.Sprint(r.plain) + r.common + "\x00" + strings.Join(question, "\x00")
}

// learnCommit notes what the text of a commit object says.
func (r *Repo) learnCommit(id, text string) {
	var parents []string
	for line := range strings.Lines(text) {
		switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); key {
		case "tree":
			facts.put(r.fact("tree", id), value)
			facts.put(r.fact("tree", value), value)
		case "parent":
			parents = append(parents, value)
		default:
			facts.put(r.fact("parents", id), strings.Join(parents, " "))
			return
		}
	}
}

// JustAfter reports whether the only parent of a commit id is known to be the given one.
func (r *Repo) JustAfter(commit, parent string) bool {
	r.readLoose(commit)
	parents, _ := facts.get(r.fact("parents", commit))
	return r.plain && parent != "" && parents == parent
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

// knownTree returns the tree of an id if that is known, or else the id.
func (r *Repo) knownTree(id string) string {
	if tree, ok := facts.get(r.fact("tree", id)); ok {
		return tree
	}
	return id
}
