package launch

import (
	"fmt"

	"github.com/machine/machine/spec/data"
)

func opencode() client { return client{line: opencodeLine, lacks: func(Site) []Lack { return nil }} }

func opencodeLine(s Site) (Line, error) {
	const variable, key = "OPENCODE_PERMISSION", "external_directory"
	given, err := data.Parse([]byte(s.Getenv(variable)))
	if err != nil {
		return Line{}, fmt.Errorf("cannot read %s: %w", variable, err)
	}
	folders, single := data.Parse(given.Get(key))
	if single != nil { // one answer for every folder
		folders = data.Object{}.With("*", given.Get(key))
	}
	given = given.With(key, folders.With(s.Folders[0]+"/*", data.String("allow")).JSON())
	return Line{Env: []string{variable + "=" + string(given.JSON())}, Argv: []string{"opencode"},
		Grants: []string{"work in " + s.Folders[0] + ", for worktrees; it has no sandbox"}}, nil
}
