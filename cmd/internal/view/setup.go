package view

import "strings"

// A Setup is what became of a project's files for some coding agents.
type Setup struct {
	Changes []Change `json:"changes"`
	Next    []string `json:"next"`
	// Unreachable says that the hooks will not find this program.
	Unreachable bool `json:"-"`
}

// A Change is about one file.
type Change struct {
	Action string `json:"action"`
	Path   string `json:"path"`
	Why    string `json:"-"`
}

// Text has a line for each file.
func (s Setup) Text() string {
	var out lines
	if len(s.Changes) == 0 {
		out.add("nothing to change")
	}
	for _, c := range s.Changes {
		out.add("%s", strings.TrimSuffix(c.Action+" "+c.Path+": "+c.Why, ": "))
	}
	for _, text := range s.Next {
		out.add("next: %s", text)
	}
	return out.String()
}

// Warnings says if the hooks cannot run.
func (s Setup) Warnings(bool) []string {
	if s.Unreachable {
		return []string{"warning: the hooks call machine, which is not on PATH"}
	}
	return nil
}

// A Skill is a SKILL.md, and the name of the folder that it belongs in.
type Skill struct {
	Name    string `json:"name"`
	Content string `json:"text"`
}

// Text is the file.
func (s Skill) Text() string { return s.Content }

// A Script completes commands in a shell.
type Script struct {
	Script string `json:"script"`
}

// Text is the script.
func (s Script) Text() string { return s.Script }

// A Version is that of this program.
type Version struct {
	Version string `json:"version"`
	Go      string `json:"go"`
}

// Text is one line.
func (v Version) Text() string { return "machine " + v.Version }
