// Package setup installs our hooks and skills in a project's settings for a coding agent.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/wholefile"
	"github.com/machine/machine/machine"
)

// An Action is what becomes of a file.
type Action string

const (
	Written Action = "wrote"
	Removed Action = "removed"
	Kept    Action = "kept" // a skill that is not as we generated it
)

// A Change is one file's part in setting a harness up or taking it down.
type Change struct {
	Action Action
	Path   string
	text   []byte
}

// Apply makes the change in the project at root.
func (c Change) Apply(root string) error {
	switch c.Action {
	case Written:
		return wholefile.Put(c.Path, c.text)
	case Removed:
		return removeFile(root, c.Path)
	}
	return nil
}

// Install plans the changes that give the project at root our hooks and exactly these skills.
// It changes nothing, and plans nothing where that is so already.
func Install(h harness.Harness, root string, skills []Skill) ([]Change, error) {
	return plan(h, root, skills, (*settings).add)
}

// Uninstall plans the changes that undo [Install].
func Uninstall(h harness.Harness, root string) ([]Change, error) {
	return plan(h, root, nil, func(s *settings) error { s.remove(); return nil })
}

func plan(h harness.Harness, root string, skills []Skill, edit func(*settings) error) ([]Change, error) {
	changes, err := planSettings(h, filepath.Join(root, h.Settings), edit)
	if err != nil {
		return nil, err
	}
	more, err := planSkills(filepath.Join(root, h.Skills), skills)
	return append(changes, more...), err
}

func planSettings(h harness.Harness, path string, edit func(*settings) error) ([]Change, error) {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var before []byte
	s, err := parseSettings(h, old)
	if err == nil {
		before = s.text()
		err = edit(s)
	}
	if err != nil {
		return nil, &machine.Error{Code: machine.Invalid, Message: fmt.Sprintf("cannot use %s: %v", h.Settings, err),
			Hint: "nothing was changed; mend the file, then try again"}
	}
	_, notLink := os.Readlink(path)
	switch {
	case bytes.Equal(s.text(), before):
		return nil, nil
	case s.isEmpty() && notLink != nil:
		return []Change{{Removed, path, nil}}, nil
	}
	return []Change{{Written, path, s.text()}}, nil
}

// planSkills replaces or removes only a skill that was generated and has not been edited since.
func planSkills(dir string, skills []Skill) (changes []Change, err error) {
	skills = slices.Clone(skills)
	entries, _ := os.ReadDir(dir) // no folder, no skills
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), skillPrefix) && !slices.ContainsFunc(skills, func(s Skill) bool { return s.Name == e.Name() }) {
			skills = append(skills, Skill{Name: e.Name()})
		}
	}
	for _, skill := range skills {
		path := filepath.Join(dir, skill.Name, "SKILL.md")
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && skill.Text != "" {
			return nil, err
		}
		switch generated, intact := provenance(string(old)); {
		case strings.ReplaceAll(string(old), "\r\n", "\n") == skill.Text, skill.Text == "" && !generated:
		case len(old) > 0 && !intact:
			changes = append(changes, Change{Kept, path, nil})
		case skill.Text == "":
			changes = append(changes, Change{Removed, path, nil})
		default:
			changes = append(changes, Change{Written, path, []byte(skill.Text)})
		}
	}
	return changes, nil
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
