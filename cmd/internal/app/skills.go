package app

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/setup"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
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
	return setup.NewSkill(setup.Quote(lifecycle), sp)
}

// A library makes each of a project's skills once, when it is first wanted.
type library struct {
	App
	root  string
	names []string // of the lifecycles
	made  map[string]setup.Skill
}

func (a App) library(root string) (*library, error) {
	names, err := a.Lifecycles()
	return &library{a, root, names, map[string]setup.Skill{}}, err
}

// startLine is that of the lifecycle which a policy governs, or else of the first skill.
func (l *library) startLine(skills []setup.Skill) string {
	i := slices.IndexFunc(skills, func(s setup.Skill) bool { return s.Name == l.made[governed].Name })
	return skills[max(i, 0)].Start
}

// choose gives the skills for a folder: of the lifecycles that are named, or else those that it was last given.
func (l *library) choose(folder string, named []string) (skills []setup.Skill, err error) {
	earlier, all := setup.Selection(filepath.Join(l.root, folder)), slices.Equal(named, []string{"all"})
	if _, absent := os.Stat(filepath.Join(l.root, folder)); absent != nil { // a further harness takes the project's choice
		for _, h := range harness.All {
			earlier = append(earlier, setup.Selection(filepath.Join(l.root, h.Skills))...)
		}
	}
	for _, name := range named {
		if !all && !slices.Contains(l.names, name) {
			return nil, &machine.Error{Code: machine.Invalid, Message: "--skills: there is no lifecycle \"" + name + "\"", Hint: spec.Suggest(name, l.names)}
		}
	}
	for _, name := range l.names {
		if !all && named != nil && !slices.Contains(named, name) {
			continue
		}
		skill, known := l.made[name]
		if !known {
			if skill, err = l.skill(name); err != nil {
				return nil, err
			}
			l.made[name] = skill
		}
		if all || named == nil && len(earlier) == 0 {
			skills = append(skills, skill)
		} else if named != nil || slices.Contains(earlier, skill.Name) {
			skills = append(skills, skill.Chosen())
		}
	}
	return skills, nil
}
