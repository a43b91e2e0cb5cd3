package git

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// Most questions that a step has for git are answered by one small file, and a process costs a hundred
// times as much. So in a plain repository, as gitrepository-layout(5) describes it, we read those
// files. Whatever is unusual in the least is left to git.

// plainConfig reports whether a repository's settings are as git writes them, with none that moves
// a checkout or changes a format, or that could bring those in.
func plainConfig(text string) bool {
	rest, first := strings.CutPrefix(text, "[core]\n\trepositoryformatversion = 0\n")
	rest = strings.ToLower(strings.Replace(rest, "\tbare = false\n", "", 1))
	has := func(word string) bool { return strings.Contains(rest, word) }
	return first && settingLines().MatchString(rest) &&
		!slices.ContainsFunc([]string{"worktree", "include", "extensions", "bare", "repositoryformatversion"}, has)
}

var settingLines = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[[a-z]+( "[^"\\\n]*")?\]\n|\t[a-z][a-z0-9-]* = [^"\\\n]*\n)*$`)
})

// findPlain fills r in if its Root is the top of a plain checkout.
func (r *Repo) findPlain() bool {
	// Where case does not count, only git knows how a folder's name is spelt.
	if _, absent := exec.LookPath("git"); absent != nil || runtime.GOOS != "linux" {
		return false
	}
	root := Real(r.Root)
	gitDir := filepath.Join(root, ".git")
	if link, ok := strings.CutPrefix(readLine(gitDir), "gitdir: "); ok {
		gitDir = resolve(root, link)
	}
	common := gitDir
	if link := readLine(filepath.Join(gitDir, "commondir")); link != "" {
		common = resolve(gitDir, link)
	}
	config, err := os.ReadFile(filepath.Join(common, "config"))
	packed, _ := os.ReadFile(filepath.Join(common, "packed-refs"))
	has := func(name string) bool { return Exists(filepath.Join(common, name)) }
	set := func(name string) bool { return os.Getenv(name) != "" }
	_, _, readable := readHead(gitDir)
	if err != nil || !readable || !filepath.IsAbs(root) || !has("objects") || !has("refs") ||
		!plainConfig(string(config)) || len(packed) > 0 && packed[len(packed)-1] != '\n' ||
		slices.ContainsFunc([]string{root, filepath.Join(root, ".git"), gitDir}, foreign) ||
		// These make a commit other than its object says.
		slices.ContainsFunc([]string{"shallow", "info/grafts", "refs/replace"}, has) || bytes.Contains(packed, []byte(" refs/replace/")) ||
		slices.ContainsFunc([]string{"GIT_OBJECT_DIRECTORY", "GIT_REPLACE_REF_BASE", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REFERENCE_BACKEND"}, set) {
		return false
	}
	r.Root, r.gitDir, r.common, r.plain = root, gitDir, common, true
	return true
}

// foreign reports whether path is a link, or another user's, which git may refuse.
func foreign(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) != nil || int(stat.Uid) != os.Geteuid() || stat.Mode&syscall.S_IFMT == syscall.S_IFLNK
}

func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = base + "/" + path
	}
	return Real(path)
}

// readLine gives the one line of a plain file, or "".
func readLine(name string) string {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(name)
	if line, rest, ended := strings.Cut(string(text), "\n"); ended && rest == "" {
		return line
	}
	return ""
}

// readHead gives the ref that a checkout is on, or else its commit.
func readHead(gitDir string) (ref, id string, sure bool) {
	line := readLine(filepath.Join(gitDir, "HEAD"))
	if ref, attached := strings.CutPrefix(line, "ref: "); attached {
		return ref, "", strings.HasPrefix(ref, heads) && simple(ref)
	}
	return "", line, IsID(line)
}

// simple reports whether a ref is named with nothing that git forbids or gives a meaning.
func simple(ref string) bool {
	for part := range strings.SplitSeq(ref, "/") {
		if part == "" || refComponent(part) != part {
			return false
		}
	}
	return true
}

// readRef gives what HEAD or a branch's full name stands for, which is "" if it does not exist.
func (r *Repo) readRef(name string) (id string, sure bool) {
	if r.plain && name == "HEAD" {
		if name, id, sure = readHead(r.gitDir); !sure || name == "" {
			return id, sure
		}
	}
	if !r.plain || !strings.HasPrefix(name, heads) && !IsRemote(name) || !simple(name) {
		return "", false
	}
	// Git packs a ref before it removes the loose one, so in this order neither is missed.
	file := filepath.Join(r.common, name)
	if info, err := os.Lstat(file); err == nil && !info.IsDir() {
		id = readLine(file)
		return id, IsID(id)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", false
	}
	packed, err := os.ReadFile(filepath.Join(r.common, "packed-refs"))
	before, _, found := bytes.Cut(packed, []byte(" "+name+"\n"))
	if !found {
		return "", err == nil || errors.Is(err, fs.ErrNotExist)
	}
	id = string(before[bytes.LastIndexByte(before, '\n')+1:])
	return id, IsID(id)
}

// readBranch is Branch for the checkout with that git folder.
func (r *Repo) readBranch(gitDir string) (branch string, sure bool) {
	if !r.plain {
		return "", false
	}
	ref, _, sure := readHead(gitDir)
	if sure && ref != "" {
		_, sure = r.readRef(ref) // it may lead to another
	}
	return strings.TrimPrefix(ref, heads), sure
}

// readWorktrees lists the checkouts that git does.
func (r *Repo) readWorktrees() (list []worktree, sure bool) {
	branch, sure := r.readBranch(r.common)
	list = []worktree{{path: strings.TrimSuffix(r.common, "/.git"), branch: branch}}
	records, err := os.ReadDir(filepath.Join(r.common, "worktrees"))
	for _, entry := range records {
		record := filepath.Join(r.common, "worktrees", entry.Name())
		path, linked := strings.CutSuffix(readLine(filepath.Join(record, "gitdir")), "/.git")
		branch, known := r.readBranch(record)
		sure = sure && known && linked && filepath.IsAbs(path) && !Exists(filepath.Join(record, "locked"))
		list = append(list, worktree{path: Real(path), branch: branch})
	}
	slices.SortFunc(list[1:], func(a, b worktree) int { return strings.Compare(a.path, b.path) })
	return list, sure && (err == nil || errors.Is(err, fs.ErrNotExist))
}

// readLoose learns the facts of a tree or commit that is not in a pack, as new ones are not.
func (r *Repo) readLoose(id string) {
	if _, known := facts.get(r.fact("tree", id)); known || !r.plain || !IsID(id) {
		return
	}
	file, err := os.Open(filepath.Join(r.common, "objects", id[:2], id[2:]))
	if err != nil {
		return
	}
	defer file.Close()
	inflated, err := zlib.NewReader(file)
	if err != nil {
		return
	}
	in := bufio.NewReader(inflated)
	header, _ := in.ReadString(0)
	if strings.HasPrefix(header, "tree ") {
		if _, err := io.Copy(io.Discard, in); err == nil {
			facts.put(r.fact("tree", id), id)
		}
	} else if strings.HasPrefix(header, "commit ") {
		if text, err := io.ReadAll(in); err == nil {
			r.learnCommit(id, string(text))
		}
	}
}
