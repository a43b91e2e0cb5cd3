package app

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/setup"
	"github.com/machine/machine/cmd/internal/view"
)

// Skill writes a SKILL.md for a lifecycle.
func (a App) Skill(lifecycle string) (*view.Skill, error) {
	skill, err := a.skill(lifecycle)
	if err != nil {
		return nil, err
	}
	return &view.Skill{Name: skill.Name, Content: skill.Text}, nil
}

func (a App) skill(lifecycle string) (setup.Skill, error) {
	sp, err := a.Lifecycle(lifecycle)
	if err != nil {
		return setup.Skill{}, err
	}
	if strings.ContainsAny(lifecycle, " \t\n'\"`$&|;<>()*?[]{}\\#~!") {
		lifecycle = "'" + strings.ReplaceAll(lifecycle, "'", `'\''`) + "'"
	}
	return setup.NewSkill(lifecycle, sp)
}

// SetUp installs the hooks and skills for some harnesses, or removes them.
// It plans for every harness before it writes for any, so that a bad file changes nothing.
func (a App) SetUp(harnesses []string, remove bool) (*view.Setup, error) {
	root, err := a.root()
	if err != nil {
		return nil, err
	}
	var skills []setup.Skill
	if !remove {
		if skills, err = a.skills(); err != nil {
			return nil, err
		}
	}
	var changes []setup.Change
	out := &view.Setup{Changes: []view.Change{}, Next: []string{}, Unreachable: !remove && !a.isOnPath()}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(harnesses))) {
		h, err := harness.Named(name)
		if err != nil {
			return nil, err
		}
		var planned []setup.Change
		if remove {
			planned, err = setup.Uninstall(h, root)
		} else if planned, err = setup.Install(h, root, skills); planned != nil {
			out.Next = append(out.Next, h.Advice)
		}
		if err != nil {
			return nil, err
		}
		changes = append(changes, planned...)
	}
	for _, c := range changes {
		if err := c.Apply(root); err != nil {
			return nil, err
		}
		shown := view.Change{Action: string(c.Action), Path: a.relative(c.Path)}
		if c.Action == setup.Kept {
			shown.Why = "it has changes that machine did not make; delete it if you do not want them"
		}
		out.Changes = append(out.Changes, shown)
	}
	return out, nil
}

func (a App) skills() (skills []setup.Skill, err error) {
	names, err := a.Lifecycles()
	for i := 0; err == nil && i < len(names); i++ {
		var skill setup.Skill
		skill, err = a.skill(names[i])
		skills = append(skills, skill)
	}
	return skills, err
}

func (a App) isOnPath() bool {
	return slices.ContainsFunc(filepath.SplitList(a.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(a.path(filepath.Join(dir, "machine")))
		return err == nil
	})
}
