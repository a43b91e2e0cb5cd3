package repos

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
	"github.com/machine/machine/effects/internal/proc"
)

func TestMain(m *testing.M) {
	proc.Init()
	os.Exit(m.Run())
}

func fingerprint(g *effecttest.Folder) string {
	var out fingerprintResult
	json.Unmarshal([]byte(g.Run("git.fingerprint", `{}`)), &out)
	return out.Tree
}

func TestFingerprintSeesWhatGitWouldCommit(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	seen := map[string]bool{fingerprint(g): true}
	for _, edit := range []string{
		"echo A >a.txt",
		"chmod +x a.txt",
		"ln -s a.txt link",
		"echo x >'-new \"file\"'",
		"git update-index --assume-unchanged b.txt; echo B >b.txt",
		"git update-index --skip-worktree b.txt; echo C >b.txt",
		"rm a.txt; mkdir a.txt; echo x >a.txt/x",
	} {
		g.Sh(edit)
		tree := fingerprint(g)
		if seen[tree] {
			t.Errorf("%s left the fingerprint as it was", edit)
		}
		seen[tree] = true
	}
	g.Sh("echo x >x.o")
	g.Prints("git diff --cached --name-only", "")
	g.Prints("rm .git/index; git add -A; git write-tree", fingerprint(g))
}

func TestFingerprintSeesAHiddenEditWithTheSameTimes(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	before := fingerprint(g)
	// The edit comes in the second of the entry, and the index is written again in a later one.
	g.Sh("touch -t 202001010000 b.txt; git add b.txt; git update-index --assume-unchanged b.txt; echo B >b.txt; touch -t 202001010000 b.txt")
	if fingerprint(g) == before {
		t.Error("the edit was missed")
	}
}

func TestChanges(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("git switch -qc work; git mv a.txt 'c d.txt'; git commit -qm move; git switch -q main; echo m >m.txt; git add .; git commit -qm main; git switch -q work; git merge -q main; echo x >out")
	const sets = `"sets":{"s":{"globs":["**"],"except":["*.txt"],"spare":["c*"]}}`
	g.Gives("git.changes", `{"base":"main~","upstream":"main",`+sets+`}`,
		`"paths":["a.txt","c d.txt","out"]`, `"text":"\"c d.txt\", out","added":["c d.txt","out"]`, `"lines":3`)
	g.Gives("git.changes", `{"ignore":{"paths":["out"]}}`, `"paths":[]`)
	g.Gives("git.changes", `{"branch":"main"}`, "is not on its branch main")
	g.Gives("git.changes", `{"sets":{"s":{"globs":["../x"]}}}`, "stay inside it")
	g.Gives("git.changes", `{"dir":"gone"}`, `"missing":true`)
	g.Sh("git init -q inner")
	g.Gives("git.changes", `{}`, "inner repository inner")
}

func TestGraftAndAncestry(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("git rm -q a.txt; echo B >b.txt; echo c >c.txt; git add .; git commit -qm second")
	var out graftResult
	json.Unmarshal([]byte(g.Run("git.graft", `{"base":"HEAD~","from":"HEAD","take":{"paths":["a.txt","c.txt"]}}`)), &out)
	g.Prints("git diff --name-status HEAD~ "+out.Tree, "D\ta.txt\nA\tc.txt")
	g.Gives("git.ancestry", `{"ancestor":"HEAD~","commit":"main"}`, `"holds":true`, `"ahead":1,"differs":true`)
	g.Gives("git.ancestry", `{"ancestor":"main","commit":"HEAD~"}`, `"holds":false`)
	g.Gives("git.ancestry", `{"ancestor":"--all","commit":"main"}`, `"ancestor":""`, `"holds":false`)
}

func TestWorktreeIsMadeRestoredAndRepaired(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	const with = `{"path":".wt/w","branch":"task/w"`
	g.Gives("git.worktree", with+`,"fresh":true}`, `"problem":""`, `"created":true`)
	g.Prints("git status --porcelain", "")
	g.Gives("git.worktree", with+`,"fresh":true}`, "task/w already exists")
	g.Gives("git.worktree", `{"path":"../other","branch":"task/w"}`, "is checked out in")
	g.Gives("git.worktree", `{"path":"a.txt/w","branch":"x"}`, "needs another place")
	g.Gives("git.checkout", `{"dir":".wt/w"}`, `"branch":"task/w"`, `"main_branch":"main"`)

	g.Sh("cd .wt/w; echo w >w.txt; git add .; git commit -qm w; cd ..; rm -r w")
	g.Gives("git.worktree", with+`}`, `"problem":""`, `"created":true`)
	g.Sh("echo more >>.wt/w/w.txt")

	moved := filepath.Join(filepath.Dir(g.Req.Dir), "moved")
	if err := os.Rename(g.Req.Dir, moved); err != nil {
		t.Fatal(err)
	}
	g.Gives("git.worktree", with+`}`, "if it was moved, move it back")
	g.Req.Dir = moved
	g.Gives("git.worktree", with+`}`, `"problem":""`, `"created":false`)
	g.Prints("git -C .wt/w status --porcelain", "M w.txt")
}

func TestCommitHoldsExactlyTheTree(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("echo A >a.txt")
	tree := fingerprint(g)
	with := `{"tree":"` + tree + `","message":"-n $(x)"}`
	hook := func(name, body string) {
		g.Sh("mkdir -p .git/hooks; cd .git/hooks; printf '#!/bin/sh\n%s\n' '" + body + "' >" + name + "; chmod +x " + name)
	}

	hook("pre-commit", "git diff --cached --name-only; exit 1")
	g.Once("git.commit", with, `the pre-commit hook exits 1`, `\na.txt"`)
	hook("pre-commit", "echo formatted >b.txt")
	g.Once("git.commit", with, "a commit hook changed b.txt")
	hook("pre-commit", "true")
	g.Sh("git config core.hooksPath .git/hooks")
	hook("commit-msg", `echo "Reviewed: yes" >>"$1"`)
	g.Sh("touch .git/index.lock")
	g.Once("git.commit", with, "error: another git process holds", "index.lock")
	g.Sh("rm .git/index.lock; git config user.name ''")
	g.Once("git.commit", with, "error: git has no identity")
	g.Prints("git config user.name T; git rev-list --count HEAD", "1")

	g.Gives("git.commit", with, `"problem":""`)
	g.Prints("git log -1 --format=%T%n%B; git rev-list --count HEAD", tree+"\n-n $(x)\nReviewed: yes\n\n2")
	g.Prints("git status --porcelain", "M b.txt")
}

func TestCommitTidiesStrayFiles(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	base := g.Sh("git rev-parse HEAD")
	g.Sh("echo s >secret; git add .; git commit -qm oops; rm secret; echo A >a.txt")
	g.Gives("git.commit", `{"tree":"`+fingerprint(g)+`","message":"m","tidy":"`+base+`"}`, `"problem":""`)
	g.Prints("git log --format=%s -- secret", "")
	g.Prints("git for-each-ref --format='%(subject)' refs/machine/r1/replaced", "oops")
}

func TestMergeAndLand(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("git branch first; git switch -qc work; echo A >a.txt; echo o >new.o; git add -f .; git commit -qm work; git switch -q main")
	g.Gives("git.merge", `{"branch":"main","commit":"work","message":"m"}`, `"status":"forward"`)

	const land = `{"branch":"main","from":"first","to":"work"}`
	for obstacle, undo := range map[string]string{"a.txt": "git restore a.txt", "new.o": "rm new.o", ".git/index.lock": "rm .git/index.lock"} {
		g.Sh("git config merge.autoStash true; echo mine >" + obstacle)
		g.Gives("git.land", land, `"status":"blocked"`, obstacle)
		g.Prints("cat "+obstacle+"; "+undo, "mine")
	}
	g.Sh("echo mine >b.txt")
	g.Gives("git.land", land, `"status":"landed"`)
	g.Prints("cat a.txt b.txt", "A\nmine")
	g.Gives("git.merge", `{"branch":"main","commit":"work","message":"m"}`, `"status":"contained"`)
	g.Gives("git.merge", `{"branch":"first","commit":"work","base":"work","message":"m"}`, `"status":"rewound"`)

	g.Sh("git switch -qc other first; git commit -qam other")
	g.Req.Retry = false
	g.Once("git.merge", `{"branch":"main","commit":"other","message":"m"}`, `"status":"merged"`)
	g.Gives("git.land", `{"branch":"main","from":"first","to":"other"}`, `"status":"moved"`)
	g.Gives("git.land", `{"branch":"first","from":"work~","to":"other"}`, `"status":"landed"`)
	g.Sh("echo clash >a.txt; git commit -qam clash")
	g.Gives("git.merge", `{"branch":"main","commit":"other","message":"m"}`, `"status":"conflict"`, `"paths":["a.txt"]`)
}

func TestCleanupLosesNothing(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("git worktree add -q ../w -b w; cd ../w; echo w >w.txt; echo k >keep.o; echo j >junk.o")
	const with = `{"path":"../w","branch":"w","into":"main","disposable":["junk.o"]`
	g.Gives("git.cleanup", with+`}`, "has uncommitted work", `"removed":false`)
	g.Sh("cd ../w; git add .; git commit -qm w")
	g.Gives("git.cleanup", with+`}`, "commits that have not landed")

	g.Sh("echo u >../w/u.txt")
	var out cleanupResult
	json.Unmarshal([]byte(g.Run("git.cleanup", with+`,"discard":true}`)), &out)
	g.Prints("git show "+out.Saved+":w.txt "+out.Saved+":u.txt; ls '"+out.Leftovers+"'", "w\nu\nkeep.o")
	g.Prints("test ! -e ../w; git branch --list w", "")
}

func TestCheckoutIsLookedUpAnewWhenItsLinkChanges(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("git worktree add -q -b side inner")
	g.Once("git.checkout", `{"dir": "inner"}`, `"top":true`, `"branch":"side"`)
	g.Sh("rm inner/.git")
	g.Once("git.checkout", `{"dir": "inner"}`, `"top":false`, `"branch":"main"`)
	g.Sh("git init -q -b other inner")
	g.Once("git.checkout", `{"dir": "inner"}`, `"top":true`, `"main_branch":"other"`)
}

func TestWorktreeOfTheDefaultBranchStandsInForABareRepository(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	for _, bare := range []string{"../bare.git", "../hidden/.git"} {
		g.Sh("git clone -q --bare . " + bare + "; git -C " + bare + " worktree add -q -b side first")
		g.Gives("git.checkout", `{"dir": "`+bare+`/first"}`, `"main_branch":"side"`)
		g.Sh("git -C " + bare + " worktree add -q w main")
		g.Gives("git.checkout", `{"dir": "`+bare+`/first"}`, `/w","branch":"side"`, `"main_branch":"main"`)
	}
}

func TestWorktreeOfASubmoduleHasAMainCheckout(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh(`git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add "$PWD/../lib" sub; git -C sub worktree add -q -b side ../../side`)
	g.Gives("git.checkout", `{"dir": "../side"}`, `/sub","branch":"side"`, `"main_branch":"main"`)
}

func TestScratchIndexStaysWithTheRun(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	t.Setenv("TMPDIR", filepath.Join(g.Req.Dir, "a.txt", "unusable"))
	g.Sh("echo more >>b.txt")
	g.Once("git.fingerprint", `{}`, `"clean":false`)
}
