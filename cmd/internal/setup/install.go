// Package setup installs our hooks and skills in a project's settings for a coding agent.
package setup

import (
	"bytes"
	"cmp"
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
	Kept    Action = "kept" // a file that is not as we generated it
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

// Options is what a user may ask of a harness, beyond the hooks.
type Options struct {
	Require string `json:"require"` // the line that starts a run, if every change needs one
	MCP     bool   `json:"mcp"`
}

// Installed reports whether the project at root has our hooks, and with what.
func Installed(h harness.Harness, root string) (o Options, present bool) {
	if h.Plugin {
		text, _ := os.ReadFile(filepath.Join(root, h.Settings)) // what cannot be read has no hooks
		return pluginOptions(string(text))
	}
	for _, handler := range Handlers(h, root) {
		o.Require, present = cmp.Or(o.Require, parseCommand(handler.Command).require), true
	}
	o.MCP = hasServer(h, root)
	return o, present
}

// A Handler is one of our hooks, as the settings have it.
type Handler struct {
	Event, Matcher, Command string
	Timeout                 int64
	Group, Index            int
}

// Handlers lists ours in the project at root.
func Handlers(h harness.Harness, root string) (list []Handler) {
	text, _ := os.ReadFile(filepath.Join(root, h.Settings)) // what cannot be read has no hooks
	s, err := parseSettings(h, text)
	if err != nil {
		return nil
	}
	for _, e := range h.Events {
		for _, p := range s.ours(e.Name) {
			list = append(list, Handler{e.Name, literal(p.group, "matcher").String(), literal(p.handler, "command").String(),
				literal(p.handler, "timeout").Int(), p.groupIndex, p.index})
		}
	}
	return list
}

// Install plans the changes that give the project at root our hooks.
// It changes nothing, and plans nothing where that is so already.
func Install(h harness.Harness, root string, o Options) ([]Change, error) {
	if h.Plugin {
		return Generated(filepath.Join(root, h.Settings), plugin(o))
	}
	return plan(h, root, o.MCP, func(s *settings) error { return s.add(o.Require) })
}

// Uninstall plans the changes that undo [Install].
func Uninstall(h harness.Harness, root string) ([]Change, error) {
	if h.Plugin {
		return Generated(filepath.Join(root, h.Settings), "")
	}
	return plan(h, root, false, func(s *settings) error { s.remove(); return nil })
}

func plan(h harness.Harness, root string, serve bool, edit func(*settings) error) ([]Change, error) {
	server := func(s *settings) error { return s.setServer(serve) }
	if h.Servers == h.Settings {
		return planSettings(h, root, h.Settings, edit, server)
	}
	changes, err := planSettings(h, root, h.Settings, edit)
	// A file of servers that holds nothing of ours is none of our business, whatever its state.
	if err != nil || !serve && !hasServer(h, root) {
		return changes, err
	}
	var more []Change
	if filepath.Ext(h.Servers) == ".toml" {
		more, err = planTOMLServer(root, h.Servers, serve)
	} else {
		more, err = planSettings(h, root, h.Servers, server)
	}
	return append(changes, more...), err
}

func unusable(name string, cause error) error {
	return &machine.Error{Code: machine.Invalid, Message: fmt.Sprintf("cannot use %s: %v", name, cause),
		Hint: "nothing was changed; mend the file, then try again"}
}

func planSettings(h harness.Harness, root, name string, edits ...func(*settings) error) ([]Change, error) {
	path := filepath.Join(root, name)
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s, err := parseSettings(h, old)
	if err != nil {
		return nil, unusable(name, err)
	}
	before := s.text()
	for _, edit := range edits {
		if err := edit(s); err != nil {
			return nil, unusable(name, err)
		}
	}
	return rewrite(path, before, s.text(), s.isEmpty()), nil
}

// rewrite plans the change of a file's text. One that is left with nothing goes, unless it is a link.
func rewrite(path string, before, after []byte, empty bool) []Change {
	_, notLink := os.Readlink(path)
	switch {
	case bytes.Equal(after, before):
		return nil
	case empty && notLink != nil:
		return []Change{{Removed, path, nil}}
	}
	return []Change{{Written, path, after}}
}

// Skills plans the changes that leave a folder with exactly these skills of ours.
func Skills(dir string, skills []Skill) (changes []Change, err error) {
	skills = slices.Clone(skills)
	for _, name := range skillsIn(dir) {
		if !slices.ContainsFunc(skills, func(s Skill) bool { return s.Name == name }) {
			skills = append(skills, Skill{Name: name})
		}
	}
	for _, skill := range skills {
		planned, err := Generated(filepath.Join(dir, skill.Name, "SKILL.md"), skill.Text)
		if err != nil {
			return nil, err
		}
		changes = append(changes, planned...)
	}
	return changes, nil
}

func skillsIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // no folder, no skills
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), skillPrefix) {
			names = append(names, e.Name())
		}
	}
	return names
}

// Selection names the skills in a folder that a user has chosen, or gives nil if the project takes all.
func Selection(dir string) []string {
	return slices.DeleteFunc(skillsIn(dir), func(name string) bool {
		text, _ := os.ReadFile(filepath.Join(dir, name, "SKILL.md")) // what cannot be read is not chosen
		return !strings.Contains(string(text), strings.TrimSpace(chosenLine))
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
