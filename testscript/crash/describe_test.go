package crash

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/machine/machine/machine"
)

// describe writes all that a crash must not change to the file outcome in dir, and copies the store there.
func describe(work, dir string) error {
	var b strings.Builder
	err := cmp.Or(describeRuns(&b, work), describeFiles(&b, work), describeClaims(&b, work))
	if err != nil {
		return err
	}
	git := exec.Command("sh", "-ec", `
		git for-each-ref --format='%(refname) %(tree)' refs/heads refs/tags refs/stash 'refs/machine/*/discarded/*'
		git for-each-ref --format='%(refname)' refs/heads | while read -r ref; do git log --topo-order --format='%s %T' "$ref"; done
		git worktree list --porcelain | grep -v '^HEAD'
		git worktree list --porcelain | sed -n 's/^worktree //p' | while read -r tree; do git -C "$tree" status --porcelain; done
		find .git -name '*.lock' ! -path '.git/machine/*'
		git fsck --no-dangling --no-progress
		cp .git/machine/machine.db* "$0"`, dir)
	git.Dir = filepath.Join(work, "repo")
	out, err := git.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w", out, err)
	}
	b.Write(out)
	// Only Linux can list the folders that processes are in.
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, work+"/repo") {
			line, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline"))
			fmt.Fprintf(&b, "still running: %q\n", line)
		}
	}
	// Saved work is named for an entry of the journal, and each resumption adds one.
	outcome := regexp.MustCompile(`/discarded/[\w-]+`).ReplaceAllString(b.String(), "/discarded/KEY")
	return os.WriteFile(filepath.Join(dir, "outcome"), []byte(strings.ReplaceAll(outcome, work, "$WORK")), 0o666)
}

func describeRuns(b *strings.Builder, work string) error {
	r, err := open(filepath.Join(work, "repo"))
	if err != nil {
		return err
	}
	defer r.Close()
	reports, _, err := r.Runs(machine.Filter{})
	for _, s := range reports {
		fmt.Fprintf(b, "run %s: %s in %s\nreturns %s\nsummary %s\n", s.Run, s.Phase, s.Node, s.View.Returns, s.View.Summary)
		entries, err := r.Entries(s.Run)
		if err != nil {
			return err
		}
		for _, e := range entries {
			for _, m := range e.Moves {
				fmt.Fprintln(b, m.Branch)
			}
		}
	}
	return err
}

func describeFiles(b *strings.Builder, work string) error {
	return filepath.WalkDir(work, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !strings.HasPrefix(path, work+"/repo") || d.Name() == ".git" && !d.IsDir() {
			return err
		}
		// Clean checkouts are a cache, which a kill may leave in any state.
		if d.Name() == ".git" || strings.HasPrefix(d.Name(), ".clean") {
			return fs.SkipDir
		}
		text, _ := os.ReadFile(path) // a folder has none
		fmt.Fprintf(b, "file %s %q\n", path, text)
		return nil
	})
}

func describeClaims(b *strings.Builder, work string) error {
	db, err := sqlite3.Open(filepath.Join(work, "repo/.git/machine/machine.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	rows, _, err := db.Prepare(`SELECT 'claim ' || pool || ' ' || run FROM claims
		UNION SELECT 'number ' || n || ' ' || run FROM numbers UNION SELECT 'counter ' || name || ' ' || n FROM counters`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Step() {
		fmt.Fprintln(b, rows.ColumnText(0))
	}
	return rows.Err()
}
