package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// root is the folder that holds the project's .machine/.
func (a *app) root() (string, error) {
	place, err := a.place()
	if err == nil && place.Root == "" {
		_, err = place.Find("") // says why there is none
	}
	return place.Root, err
}

// relative names path from the current folder.
func relative(path string) string {
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	if rel, err := filepath.Rel(dir, path); err == nil {
		return rel
	}
	return path
}

// create writes new files under dir and lists them. If one is there already, it writes none.
func (a *app) create(dir string, files []spec.File, next string) error {
	var paths []string
	for _, f := range files {
		path := relative(filepath.Join(dir, f.Name))
		if _, err := os.Lstat(path); err == nil {
			return taken(path)
		}
		paths = append(paths, path)
	}
	for i, path := range paths {
		if err := writeNew(path, files[i].Text); err != nil {
			for _, written := range paths[:i] {
				os.Remove(written)
			}
			return err
		}
	}
	if a.json {
		a.printJSON(struct {
			Files []string `json:"files"`
		}{paths})
		return nil
	}
	for _, path := range paths {
		a.say("wrote %s", path)
	}
	a.say("next: %s", next)
	return nil
}

func taken(path string) error {
	return &machine.Error{Code: machine.Invalid, Message: path + " already exists, so nothing was written", Hint: "move it away to get a fresh copy"}
}

func writeNew(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return taken(path)
	} else if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
