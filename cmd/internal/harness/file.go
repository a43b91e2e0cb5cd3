package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile puts text at an absolute path all at once. A link is followed, and permissions are kept.
func replaceFile(path string, text []byte) error {
	path = physical(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	old, missing := os.Stat(path)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	staged := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	err := os.WriteFile(staged, text, mode)
	if err == nil && missing == nil {
		err = os.Chmod(staged, mode) // the umask may have narrowed it
	}
	if err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		os.Remove(staged)
	}
	return err
}

// removeFile deletes a file, and the folders under root that this leaves empty.
func removeFile(root, path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(path); dir != root; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}
