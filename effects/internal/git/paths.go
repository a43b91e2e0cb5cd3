package git

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machine/machine/effects/glob"
)

// Paths is a set of files, named from the top of a checkout. The zero value is empty.
type Paths struct {
	Globs  []string `json:"globs"`
	Paths  []string `json:"paths"`
	Except []string `json:"except"`
	Spare  []string `json:"spare"`
}

// Validate reports a Problem for a glob that could match nothing.
func (p Paths) Validate() error {
	for _, glob := range slices.Concat(p.Globs, p.Except, p.Spare) {
		switch clean := path.Clean(glob); {
		case glob == "" || !doublestar.ValidatePattern(glob):
			return problemf("%q is not a valid glob", glob)
		case path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../"):
			return problemf("the glob %q must be relative to the top of the checkout, and stay inside it", glob)
		}
	}
	return nil
}

// Has reports whether file is in the set.
func (p Paths) Has(file string) bool {
	named := slices.ContainsFunc(p.Paths, func(name string) bool {
		return name == file || strings.HasSuffix(name, "/") && strings.HasPrefix(file, name)
	})
	return (named || glob.Covers(p.Globs, file)) && (!glob.Covers(p.Except, file) || glob.Covers(p.Spare, file))
}

func (p Paths) empty() bool { return len(p.Globs)+len(p.Paths) == 0 }
