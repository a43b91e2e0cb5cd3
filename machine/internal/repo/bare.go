package repo

import (
	"os"
	"path/filepath"
	"time"

	"github.com/machine/machine/spec"
)

// isBare asks git only about a folder with no index, which spares nearly every command a process.
func isBare(gitDir string) bool {
	if exists(filepath.Join(gitDir, "index")) || !exists(filepath.Join(gitDir, "HEAD")) {
		return false
	}
	bare, _ := config(gitDir, "--type=bool", "core.bare")
	return bare == "true"
}

// keepsSpecs reports whether the folder around a bare git folder is the project, though it is no checkout.
func keepsSpecs(dir string) bool {
	return exists(filepath.Join(dir, ".git")) && exists(filepath.Join(dir, spec.Folder))
}

// standIn picks the worktree that serves a bare repository as its main checkout: the one on its
// default branch, or else the oldest, which no run has made. It gives "" if there is none.
func standIn(common string) (main string) {
	head, _ := os.ReadFile(filepath.Join(common, "HEAD"))
	records, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	var oldest time.Time
	for _, entry := range records {
		record := filepath.Join(common, "worktrees", entry.Name())
		top := filepath.Dir(readPath(record, "gitdir", ""))
		made, err := os.Stat(filepath.Join(record, "commondir"))
		if err != nil || !filepath.IsAbs(top) || pointer(top) == "" {
			continue
		}
		if own, _ := os.ReadFile(filepath.Join(record, "HEAD")); string(own) == string(head) {
			return top
		}
		if main == "" || made.ModTime().Before(oldest) {
			main, oldest = top, made.ModTime()
		}
	}
	return main
}
