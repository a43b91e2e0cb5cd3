package main

import (
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
)

type skillCmd struct {
	Lifecycle string `arg:"" help:"A name or a path."`
}

func (skillCmd) Help() string {
	return `The skill belongs in a folder named as in its front matter. machine init --harness installs one for every lifecycle.

Example:

	machine skill task`
}

func (c skillCmd) Run(a *app) error {
	skill, err := a.skill(c.Lifecycle)
	if err != nil {
		return err
	}
	if a.json {
		a.printJSON(skill)
	} else {
		a.say("%s", skill.Text)
	}
	return nil
}

func (a *app) skill(lifecycle string) (harness.Skill, error) {
	sp, err := a.load(lifecycle)
	if err != nil {
		return harness.Skill{}, err
	}
	if strings.ContainsAny(lifecycle, " \t\n'\"`$&|;<>()*?[]{}\\#~!") {
		lifecycle = "'" + strings.ReplaceAll(lifecycle, "'", `'\''`) + "'"
	}
	return harness.NewSkill(lifecycle, sp)
}
