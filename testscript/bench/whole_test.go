package bench

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/creack/pty"
)

// The check passes when each file in t/ has its namesake in src/.
const instantCheck = `for t in t/*; do test -e src/${t#t/} || { echo missing; exit 1; }; done`

// wholeTask gives a row that takes a change from its start until it has landed, and one that does the
// same git work by hand. Each round adds a commit, so only the first meets an empty store.
func wholeTask(size, setup string, rounds int, most float64) []*row {
	setup = "mkdir src t; touch src/first t/first; git add -A; git commit -qm First\n" + setup
	byHand := &row{name: "git work by hand" + size, scene: &scene{setup: setup}, rounds: rounds, script: (*timing).byHand}
	return []*row{byHand, {name: "whole task" + size, scene: &scene{setup: setup}, rounds: rounds, script: (*timing).asTask, against: byHand.name, most: most}}
}

func (t *timing) byHand() {
	id, dir := t.change()
	t.run(t.in("", "git", "worktree", "add", "-q", "-b", id, dir))
	t.write(dir, "t", id)
	t.run(t.in(dir, "sh", "-c", "! ("+instantCheck+")"))
	t.write(dir, "src", id)
	t.run(t.in(dir, "sh", "-c", instantCheck))
	t.run(t.in(dir, "git", "add", "-A"))
	t.run(t.in(dir, "git", "commit", "-qm", "Fix"))
	t.run(t.in("", "git", "merge", "-q", id))
	t.run(t.in("", "git", "worktree", "remove", dir))
	t.run(t.in("", "git", "branch", "-qd", id))
}

func (t *timing) asTask() {
	id, dir := t.change()
	machine := filepath.Join(t.root, "machine")
	t.run(t.in("", machine, "start", "task", "--id", id, "type=feature", "title=Fix", "surface=src/**", "tests=t/**", "check="+instantCheck))
	t.write(dir, "t", id)
	t.run(t.in(dir, machine, "step", id, "red", "expect=missing"))
	t.write(dir, "src", id)
	t.run(t.in(dir, machine, "step", id, "green"))

	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer terminal.Close()
	keyboard.WriteString("yes\n")
	go io.Copy(io.Discard, keyboard)
	approve := t.in("", machine, "approve", id)
	approve.Stdin, approve.SysProcAttr = terminal, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t.run(approve)
	if _, err := os.Stat(filepath.Join(t.scene.work, "repo", "src", id)); err != nil {
		t.Fatalf("%s has not landed: %v", id, err)
	}
}

// change names that of this round, and its worktree.
func (t *timing) change() (id, dir string) {
	id = fmt.Sprint("T", t.round)
	return id, filepath.Join(t.scene.work, "repo.worktrees", id)
}

func (t *timing) in(dir, program string, args ...string) *exec.Cmd {
	cmd := t.command(t.scene, program, args...)
	if dir != "" {
		cmd.Dir = dir
	}
	return cmd
}

func (t *timing) write(dir, folder, name string) {
	if err := os.WriteFile(filepath.Join(dir, folder, name), []byte(name), 0o666); err != nil {
		t.Fatal(err)
	}
}
