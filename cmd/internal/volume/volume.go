// Package volume tries out the file system that a folder is on, or will be on.
package volume

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// nearest gives dir, or the first folder above it that exists.
func nearest(dir string) string {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nearest(filepath.Dir(dir))
	}
	return dir
}

// Writable reports why no file can be made in dir.
func Writable(dir string) error { return withFile(dir, func(*os.File) error { return nil }) }

func withFile(dir string, try func(*os.File) error) error {
	file, err := os.CreateTemp(nearest(dir), ".machine-")
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(try(file), file.Close(), os.Remove(file.Name()))
}

// Check reports why dir cannot hold a store, which needs locks and memory that processes share.
func Check(dir string) error {
	if kind := networked(nearest(dir)); kind != "" {
		return fmt.Errorf("%s is on %s, where SQLite's log cannot be shared safely", dir, kind)
	}
	return withFile(dir, func(file *os.File) error {
		other, err := os.Open(file.Name())
		if err != nil {
			return err
		}
		defer other.Close()
		const lock = syscall.LOCK_EX | syscall.LOCK_NB
		if syscall.Flock(int(file.Fd()), lock) != nil || syscall.Flock(int(other.Fd()), lock) == nil {
			return fmt.Errorf("files cannot be locked in %s", dir)
		}
		if _, err := file.Write(make([]byte, 4096)); err != nil {
			return fmt.Errorf("%s cannot be written: %w", dir, errors.Unwrap(err))
		}
		mapped, err := syscall.Mmap(int(file.Fd()), 0, 4096, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
		if err != nil {
			return fmt.Errorf("files cannot be mapped in %s: %w", dir, err)
		}
		return syscall.Munmap(mapped)
	})
}
