package view

import "strings"

// A Setup is what became of a project's files for some coding agents.
type Setup struct {
	Changes []Change `json:"changes"`
	Next    []string `json:"next"`
	// Policy is the one that was written, if any.
	Policy   *Policy   `json:"policy,omitempty"`
	Launches []Granted `json:"launches,omitempty"`
	Notes    []string  `json:"warnings,omitempty"`
}

// Granted is the command that starts a harness, and what that allows it.
type Granted struct {
	Harness string   `json:"harness"`
	Command string   `json:"command"`
	Grants  []string `json:"grants"`
}

// A Launch is all of the line that starts a harness.
type Launch struct {
	Dir    string   `json:"dir,omitempty"` // if not the caller's
	Env    []string `json:"env"`           // added to the user's
	Argv   []string `json:"argv"`
	Grants []string `json:"grants"`
	Line   string   `json:"line"`
}

// Text ends with the line.
func (l Launch) Text() string {
	return "# It may " + strings.Join(l.Grants, "\n# It may ") + "\n" + l.Line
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
	if s.Policy != nil {
		s.Policy.addTrial(&out)
	}
	for _, l := range s.Launches {
		out.add("start it with: %s\n  It may then %s", l.Command, strings.Join(l.Grants, "\n  and "))
	}
	for _, text := range s.Next {
		out.add("next: %s", text)
	}
	return out.String()
}

// Warnings says what stands in the way of a task.
func (s Setup) Warnings(bool) (lines []string) {
	for _, note := range s.Notes {
		if !strings.HasPrefix(note, "hint: ") {
			note = "warning: " + note
		}
		lines = append(lines, note)
	}
	return lines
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
