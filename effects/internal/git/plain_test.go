package git

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const twoCommits = `git init -qb main repo; cd repo
	echo a >a; git add -A; git commit -qm One; git branch old
	git rm -q a; echo b >b; git add -A; git commit -qm Two
	git worktree add -q -b task/T1 ../work; git update-ref refs/remotes/origin/main old
`

// Whatever is read from a repository's files must be what git says.
func TestPlainAgreesWithGit(t *testing.T) {
	for _, c := range []struct {
		name, change string
		plain        bool
	}{
		{"loose", "", true},
		{"packed", "git gc -q", true},
		{"loose over packed", "git gc -q; git commit -q --allow-empty -m Three; git branch -f old main", true},
		{"deleted after packing", "git pack-refs --all; git branch -qD old", true},
		{"detached", "git checkout -q --detach old; git -C ../work checkout -q --detach", true},
		{"unborn", "git checkout -q --orphan new", true},
		{"a merge", "git checkout -q -b side old; git commit -q --allow-empty -m Side; git checkout -q main; git merge -q side", true},
		{"a branch that leads to another", "git symbolic-ref refs/heads/old refs/heads/main; git symbolic-ref HEAD refs/heads/old", true},
		{"a locked worktree", "git worktree lock --reason initializing ../work", true},
		{"a worktree that is gone", "git worktree add -q ../gone old; rm -r ../gone", true},
		{"a branch in two worktrees", "git worktree add -q ../z/a old; git worktree add -qf ../y/b old", true},
		{"a remote", "git remote add origin ../remote.git; git branch -qu origin/main", true},
		{"a branch with an odd name", "git checkout -q -b 'naïve+1'", false},
		{"a replaced commit", "git replace main old", false},
		{"a replaced commit, packed", "git replace main old; git gc -q; rm -rf .git/refs/replace", false},
		{"shallow", "git rev-parse main >.git/shallow", false},
		{"files elsewhere", "mkdir ../files; git config core.worktree ../../files", false},
		{"included settings", "git config include.path ../../more", false},
		{"a link for .git", "mv .git ../moved; ln -s ../moved .git", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			top := repository(t, c.change)
			for _, name := range []string{"repo", "work"} {
				r, err := Open(t.Context(), filepath.Join(top, name), nil)
				if err != nil {
					t.Fatal(err)
				} else if name == "repo" && r.plain != (c.plain && runtime.GOOS == "linux") {
					t.Errorf("plain is %t", r.plain)
				}
				places, _ := newRepo(filepath.Join(top, name), nil, nil).ask(t.Context(), "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
				if got := strings.Join([]string{r.Root, r.gitDir, r.common}, "\n"); got != places {
					t.Errorf("found\n%s\nand git\n%s", got, places)
				}
				read := answers(t, r)
				r.plain = false
				if asked := answers(t, r); !slices.Equal(read, asked) {
					t.Errorf("%s: read\n%s\nand git says\n%s", name, strings.Join(read, "\n"), strings.Join(asked, "\n"))
				}
			}
		})
	}
}

func TestWhatGitRefusesIsNotPlain(t *testing.T) {
	for _, change := range []string{"echo '[core' >>.git/config", "git config core.repositoryformatversion 99", "echo junk >.git/HEAD"} {
		if _, err := Open(t.Context(), filepath.Join(repository(t, change), "repo"), nil); err == nil {
			t.Errorf("it opens after %s", change)
		}
	}
}

func repository(t *testing.T, change string) string {
	top := t.TempDir()
	t.Setenv("HOME", top)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	sh := exec.Command("sh", "-ec", "git config --global user.name T; git config --global user.email t@example.com\n"+twoCommits+change)
	sh.Dir = top
	if out, err := sh.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return top
}

func answers(t *testing.T, r *Repo) (lines []string) {
	ctx := t.Context()
	note := func(answer string, err error) string {
		lines = append(lines, fmt.Sprint(answer, " ", err))
		return answer
	}
	note(r.Branch(ctx))
	list, err := r.worktrees(ctx)
	note(fmt.Sprint(list), err)
	var commits []string
	for _, rev := range []string{"HEAD", heads + "main", heads + "old", heads + "side", heads + "task", heads + "task/T1", heads + "main/x", remotes + "origin/main", heads + "../../HEAD"} {
		if id := note(r.Commit(ctx, rev)); id != "" {
			commits = append(commits, id)
			note(r.Commit(ctx, note(r.Tree(ctx, id))))
		}
	}
	for _, a := range commits {
		for _, b := range commits {
			note(r.MergeBase(ctx, a, b))
		}
	}
	return lines
}
