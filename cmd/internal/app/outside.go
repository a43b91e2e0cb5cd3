package app

import (
	"os"
	"path/filepath"
	"syscall"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// lendFolder is for a start outside a repository, whose store lies among the caller's own files.
// Calling done takes the store away again if this start has made it and left no run in it.
func (a App) lendFolder() (done func()) {
	place, err := a.place()
	specs := filepath.Join(place.Dir, spec.Folder)
	if err != nil || place.State != filepath.Join(specs, "state") {
		return func() {}
	}
	folder, err := os.Open(place.Dir)
	if err != nil {
		return func() {}
	}
	// Every start here shares this lock, so none loses its store to another.
	syscall.Flock(int(folder.Fd()), syscall.LOCK_SH)
	hadSpecs, hadStore := exists(specs), exists(place.State)
	return func() {
		defer folder.Close()
		if hadStore || syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil || !isEmpty(place) {
			return
		}
		if os.RemoveAll(place.State); !hadSpecs {
			os.Remove(specs) // unless it holds something else by now
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isEmpty(place machine.Place) bool {
	r, err := machine.Open(place, machine.Options{})
	if err != nil {
		return false
	}
	defer r.Close()
	runs, damaged, err := r.Runs(machine.Filter{})
	return err == nil && len(runs)+len(damaged) == 0
}
