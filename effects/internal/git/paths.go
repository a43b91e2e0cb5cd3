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
	Naming []string `json:"naming"`
	Any    []Part   `json:"any"`
}

// A Part is a simpler set, whose files a Paths holds too.
type Part struct {
	Globs  []string `json:"globs"`
	Except []string `json:"except"`
	Spare  []string `json:"spare"`
}

func (p Part) paths() Paths { return Paths{Globs: p.Globs, Except: p.Except, Spare: p.Spare} }

// Validate reports a Problem for a glob that could match nothing.
func (p Paths) Validate() error {
	for _, other := range p.Any {
		if err := other.paths().Validate(); err != nil {
			return err
		}
	}
	for _, glob := range slices.Concat(p.Globs, p.Except, p.Spare, p.Naming) {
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
	held := named || glob.Covers(p.Globs, file) || slices.ContainsFunc(p.Any, func(other Part) bool { return other.paths().Has(file) })
	return held && (!glob.Covers(p.Except, file) || glob.Covers(p.Spare, file)) && !p.names(file)
}

// names reports whether a glob of Naming covers file, and is itself spelt as a member of the set.
func (p Paths) names(file string) bool {
	return slices.ContainsFunc(p.Naming, func(naming string) bool {
		return glob.Covers([]string{naming}, file) && glob.Covers(p.Globs, path.Clean(naming))
	})
}

func (p Paths) empty() bool { return len(p.Globs)+len(p.Paths)+len(p.Any) == 0 }
