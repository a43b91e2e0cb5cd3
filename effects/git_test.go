package effects

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	Init()
	os.Exit(m.Run())
}

// A gitFolder is a fileFolder that is a repository, with a.txt and b.txt committed on main.
type gitFolder struct{ *fileFolder }

func newGitFolder(t *testing.T) gitFolder {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	g := gitFolder{newFileFolder(t, map[string]string{"a.txt": "a\n", "b.txt": "b\n", ".gitignore": "*.o\n"})}
	g.req.Run = "r1"
	g.sh("git init -q -b main && git config user.name T && git config user.email t@example.com && git add . && git commit -qm first")
	return g
}

func (g gitFolder) sh(script string) string {
	g.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = g.req.Dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		g.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (g gitFolder) prints(script, want string) {
	g.Helper()
	if got := g.sh(script); got != want {
		g.Errorf("%s printed %q, want %q", script, got, want)
	}
}

// once carries out an effect a single time, and checks that its result or error holds each piece.
func (g gitFolder) once(effect, with string, pieces ...string) string {
	g.Helper()
	if !g.req.Retry {
		g.req.Key += "o"
	}
	g.req.With = json.RawMessage(with)
	out, err := Handlers()[effect].Run(g.Context(), g.req)
	if err != nil {
		out = []byte("error: " + err.Error())
	}
	for _, piece := range pieces {
		if !strings.Contains(string(out), piece) {
			g.Errorf("%s %s\n gave %s\n want %s", effect, with, out, piece)
		}
	}
	return string(out)
}

func (g gitFolder) fingerprint() string {
	var out fingerprintResult
	json.Unmarshal([]byte(g.run("git.fingerprint", `{}`)), &out)
	return out.Tree
}

func TestFingerprintSeesWhatGitWouldCommit(t *testing.T) {
	g := newGitFolder(t)
	seen := map[string]bool{g.fingerprint(): true}
	for _, edit := range []string{
		"echo A >a.txt",
		"chmod +x a.txt",
		"ln -s a.txt link",
		"echo x >'-new \"file\"'",
		"git update-index --assume-unchanged b.txt; echo B >b.txt",
		"git update-index --skip-worktree b.txt; echo C >b.txt",
		"rm a.txt; mkdir a.txt; echo x >a.txt/x",
	} {
		g.sh(edit)
		tree := g.fingerprint()
		if seen[tree] {
			t.Errorf("%s left the fingerprint as it was", edit)
		}
		seen[tree] = true
	}
	g.sh("echo x >x.o")
	g.prints("git diff --cached --name-only", "")
	g.prints("rm .git/index; git add -A; git write-tree", g.fingerprint())
}

func TestChanges(t *testing.T) {
	g := newGitFolder(t)
	g.sh("git switch -qc work; git mv a.txt 'c d.txt'; git commit -qm move; git switch -q main; echo m >m.txt; git add .; git commit -qm main; git switch -q work; git merge -q main; echo x >out")
	const sets = `"sets":{"s":{"globs":["**"],"except":["*.txt"],"spare":["c*"]}}`
	g.gives("git.changes", `{"base":"main~","upstream":"main",`+sets+`}`,
		`"paths":["a.txt","c d.txt","out"]`, `"text":"\"c d.txt\", out","added":["c d.txt","out"]`, `"lines":3`)
	g.gives("git.changes", `{"ignore":{"paths":["out"]}}`, `"paths":[]`)
	g.gives("git.changes", `{"branch":"main"}`, "is not on its branch main")
	g.gives("git.changes", `{"sets":{"s":{"globs":["../x"]}}}`, "stay inside it")
	g.gives("git.changes", `{"dir":"gone"}`, `"missing":true`)
	g.sh("git init -q inner")
	g.gives("git.changes", `{}`, "inner repository inner")
}

func TestGraftAndAncestry(t *testing.T) {
	g := newGitFolder(t)
	g.sh("git rm -q a.txt; echo B >b.txt; echo c >c.txt; git add .; git commit -qm second")
	var out graftResult
	json.Unmarshal([]byte(g.run("git.graft", `{"base":"HEAD~","from":"HEAD","take":{"paths":["a.txt","c.txt"]}}`)), &out)
	g.prints("git diff --name-status HEAD~ "+out.Tree, "D\ta.txt\nA\tc.txt")
	g.gives("git.ancestry", `{"ancestor":"HEAD~","commit":"main"}`, `"holds":true`, `"ahead":1,"differs":true`)
	g.gives("git.ancestry", `{"ancestor":"main","commit":"HEAD~"}`, `"holds":false`)
	g.gives("git.ancestry", `{"ancestor":"--all","commit":"main"}`, `"ancestor":""`, `"holds":false`)
}

func TestWorktreeIsMadeRestoredAndRepaired(t *testing.T) {
	g := newGitFolder(t)
	const with = `{"path":".wt/w","branch":"task/w"`
	g.gives("git.worktree", with+`,"fresh":true}`, `"problem":""`, `"created":true`)
	g.prints("git status --porcelain", "")
	g.gives("git.worktree", with+`,"fresh":true}`, "task/w already exists")
	g.gives("git.worktree", `{"path":"../other","branch":"task/w"}`, "is checked out in")
	g.gives("git.worktree", `{"path":"a.txt/w","branch":"x"}`, "needs another place")
	g.gives("git.checkout", `{"dir":".wt/w"}`, `"branch":"task/w"`, `"main_branch":"main"`)

	g.sh("cd .wt/w; echo w >w.txt; git add .; git commit -qm w; cd ..; rm -r w")
	g.gives("git.worktree", with+`}`, `"problem":""`, `"created":true`)
	g.sh("echo more >>.wt/w/w.txt")

	moved := filepath.Join(filepath.Dir(g.req.Dir), "moved")
	if err := os.Rename(g.req.Dir, moved); err != nil {
		t.Fatal(err)
	}
	g.gives("git.worktree", with+`}`, "if it was moved, move it back")
	g.req.Dir = moved
	g.gives("git.worktree", with+`}`, `"problem":""`, `"created":false`)
	g.prints("git -C .wt/w status --porcelain", "M w.txt")
}

func TestCommitHoldsExactlyTheTree(t *testing.T) {
	g := newGitFolder(t)
	g.sh("echo A >a.txt")
	tree := g.fingerprint()
	with := `{"tree":"` + tree + `","message":"-n $(x)"}`
	hook := func(name, body string) {
		g.sh("mkdir -p .git/hooks; cd .git/hooks; printf '#!/bin/sh\n%s\n' '" + body + "' >" + name + "; chmod +x " + name)
	}

	hook("pre-commit", "git diff --cached --name-only; exit 1")
	g.once("git.commit", with, `the pre-commit hook exits 1`, `\na.txt"`)
	hook("pre-commit", "echo formatted >b.txt")
	g.once("git.commit", with, "a commit hook changed b.txt")
	hook("pre-commit", "true")
	g.sh("git config core.hooksPath .git/hooks")
	hook("commit-msg", `echo "Reviewed: yes" >>"$1"`)
	g.sh("touch .git/index.lock")
	g.once("git.commit", with, "error: another git process holds", "index.lock")
	g.sh("rm .git/index.lock; git config user.name ''")
	g.once("git.commit", with, "error: git has no identity")
	g.prints("git config user.name T; git rev-list --count HEAD", "1")

	g.gives("git.commit", with, `"problem":""`)
	g.prints("git log -1 --format=%T%n%B; git rev-list --count HEAD", tree+"\n-n $(x)\nReviewed: yes\n\n2")
	g.prints("git status --porcelain", "M b.txt")
}

func TestCommitTidiesStrayFiles(t *testing.T) {
	g := newGitFolder(t)
	base := g.sh("git rev-parse HEAD")
	g.sh("echo s >secret; git add .; git commit -qm oops; rm secret; echo A >a.txt")
	g.gives("git.commit", `{"tree":"`+g.fingerprint()+`","message":"m","tidy":"`+base+`"}`, `"problem":""`)
	g.prints("git log --format=%s -- secret", "")
	g.prints("git for-each-ref --format='%(subject)' refs/machine/r1/replaced", "oops")
}

func TestMergeAndLand(t *testing.T) {
	g := newGitFolder(t)
	g.sh("git branch first; git switch -qc work; echo A >a.txt; echo o >new.o; git add -f .; git commit -qm work; git switch -q main")
	g.gives("git.merge", `{"branch":"main","commit":"work","message":"m"}`, `"status":"forward"`)

	const land = `{"branch":"main","from":"first","to":"work"}`
	for obstacle, undo := range map[string]string{"a.txt": "git restore a.txt", "new.o": "rm new.o", ".git/index.lock": "rm .git/index.lock"} {
		g.sh("git config merge.autoStash true; echo mine >" + obstacle)
		g.gives("git.land", land, `"status":"blocked"`, obstacle)
		g.prints("cat "+obstacle+"; "+undo, "mine")
	}
	g.sh("echo mine >b.txt")
	g.gives("git.land", land, `"status":"landed"`)
	g.prints("cat a.txt b.txt", "A\nmine")
	g.gives("git.merge", `{"branch":"main","commit":"work","message":"m"}`, `"status":"contained"`)
	g.gives("git.merge", `{"branch":"first","commit":"work","base":"work","message":"m"}`, `"status":"rewound"`)

	g.sh("git switch -qc other first; git commit -qam other")
	g.req.Retry = false
	g.once("git.merge", `{"branch":"main","commit":"other","message":"m"}`, `"status":"merged"`)
	g.gives("git.land", `{"branch":"main","from":"first","to":"other"}`, `"status":"moved"`)
	g.gives("git.land", `{"branch":"first","from":"work~","to":"other"}`, `"status":"landed"`)
	g.sh("echo clash >a.txt; git commit -qam clash")
	g.gives("git.merge", `{"branch":"main","commit":"other","message":"m"}`, `"status":"conflict"`, `"paths":["a.txt"]`)
}

func TestCleanupLosesNothing(t *testing.T) {
	g := newGitFolder(t)
	g.sh("git worktree add -q ../w -b w; cd ../w; echo w >w.txt; echo k >keep.o; echo j >junk.o")
	const with = `{"path":"../w","branch":"w","into":"main","disposable":["junk.o"]`
	g.gives("git.cleanup", with+`}`, "has uncommitted work", `"removed":false`)
	g.sh("cd ../w; git add .; git commit -qm w")
	g.gives("git.cleanup", with+`}`, "commits that have not landed")

	g.sh("echo u >../w/u.txt")
	var out cleanupResult
	json.Unmarshal([]byte(g.run("git.cleanup", with+`,"discard":true}`)), &out)
	g.prints("git show "+out.Saved+":w.txt "+out.Saved+":u.txt; ls '"+out.Leftovers+"'", "w\nu\nkeep.o")
	g.prints("test ! -e ../w; git branch --list w", "")
}

func TestCheckoutIsLookedUpAnewWhenItsLinkChanges(t *testing.T) {
	g := newGitFolder(t)
	g.sh("git worktree add -q -b side inner")
	g.once("git.checkout", `{"dir": "inner"}`, `"top":true`, `"branch":"side"`)
	g.sh("rm inner/.git")
	g.once("git.checkout", `{"dir": "inner"}`, `"top":false`, `"branch":"main"`)
	g.sh("git init -q -b other inner")
	g.once("git.checkout", `{"dir": "inner"}`, `"top":true`, `"main_branch":"other"`)
}

func TestScratchIndexStaysWithTheRun(t *testing.T) {
	g := newGitFolder(t)
	t.Setenv("TMPDIR", filepath.Join(g.req.Dir, "a.txt", "unusable"))
	g.sh("echo more >>b.txt")
	g.once("git.fingerprint", `{}`, `"clean":false`)
}
