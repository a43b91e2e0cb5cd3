package harness

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/machine/machine/cmd/internal/wholefile"
)

// replaceFile puts text at an absolute path all at once. A link is followed, and permissions are kept.
func replaceFile(path string, text []byte) error {
	path = physical(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return wholefile.Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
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
