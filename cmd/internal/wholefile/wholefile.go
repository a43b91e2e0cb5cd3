// Package wholefile writes a file all at once or not at all.
package wholefile

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Write puts at path what fill writes, unless that fails. A link is followed, and permissions are kept.
// A pipe or a device is written to as it is.
func Write(path string, fill func(io.Writer) error) error {
	old, missing := os.Stat(path)
	if missing == nil && !old.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(Pass(f, fill), f.Close())
	}
	mode := fs.FileMode(0o666)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	path = target(path)
	sweep(path)
	staged := fmt.Sprint(path, stagedMark, os.Getpid())
	f, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	if err = cmp.Or(fill(f), f.Sync(), f.Close()); err == nil && missing == nil {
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

// stagedMark and a process id follow the name of a file that is being written.
const stagedMark = ".machine-tmp-"

// sweep removes what killed writers of path have left beside it.
func sweep(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir + ".") // what cannot be seen stays
	for _, e := range entries {
		rest, staged := strings.CutPrefix(e.Name(), name+stagedMark)
		if pid, err := strconv.Atoi(rest); staged && err == nil && syscall.Kill(pid, 0) == syscall.ESRCH {
			os.Remove(dir + e.Name())
		}
	}
}

// Pass is [Write] for a stream. What fill writes waits in a temporary file until it is whole.
func Pass(w io.Writer, fill func(io.Writer) error) error {
	spool, err := os.CreateTemp("", "machine-")
	if err != nil {
		return err
	}
	defer spool.Close()
	os.Remove(spool.Name()) // so that no kill leaves it behind
	if err := fill(spool); err != nil {
		return err
	}
	_, err = io.Copy(w, io.NewSectionReader(spool, 0, math.MaxInt64))
	return err
}

// target follows links, even to a file that is not there yet.
func target(path string) string {
	const maxLinks = 40
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = dir + next // uncleaned, since dir may hold a link
		}
		path = next
	}
	return path
}

// Put is [Write] for text at hand, and makes the file's folder if need be.
func Put(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(target(path)), 0o777); err != nil {
		return err
	}
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
