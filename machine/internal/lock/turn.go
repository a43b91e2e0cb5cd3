package lock

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A Ticket is a place in a queue: a locked file, so the place of a process that dies is free at once.
type Ticket struct{ file *os.File }

// Join puts a run at the end of a queue.
func (f Folder) Join(queue, run string) (Ticket, error) {
	dir := filepath.Join(string(f), fmt.Sprintf("@%x", sha256.Sum256([]byte(queue)))[:17])
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Ticket{}, err
	}
	door, err := os.Open(dir)
	if err != nil {
		return Ticket{}, err
	}
	defer door.Close()
	if err := syscall.Flock(int(door.Fd()), syscall.LOCK_EX); err != nil {
		return Ticket{}, err
	}
	names, err := door.Readdirnames(0)
	if err != nil {
		return Ticket{}, err
	}
	digits, _, _ := strings.Cut(slices.Max(append(names, "")), " ")
	last, _ := strconv.Atoi(digits)
	file, err := os.Create(filepath.Join(dir, fmt.Sprintf("%012d %s", last+1, run)))
	if err != nil {
		return Ticket{}, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		file.Close()
		return Ticket{}, err
	}
	return Ticket{file}, nil
}

// Ahead lists the runs that are in front.
func (t Ticket) Ahead() (runs []string, err error) {
	dir, own := filepath.Split(t.file.Name())
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() >= own {
			break
		} else if file := dir + entry.Name(); held(file) {
			_, run, _ := strings.Cut(entry.Name(), " ")
			runs = append(runs, run)
		} else {
			os.Remove(file)
		}
	}
	return runs, err
}

// Wait returns when nobody is in front.
func (t Ticket) Wait(ctx context.Context) error {
	for {
		ahead, err := t.Ahead()
		if err != nil || len(ahead) == 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(len(ahead)) * 10 * time.Millisecond):
		}
	}
}

// Leave gives the place up.
func (t Ticket) Leave() {
	os.Remove(t.file.Name())
	t.file.Close()
}
