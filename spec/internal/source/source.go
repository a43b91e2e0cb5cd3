// Package source finds, reads and identifies the CUE text of a lifecycle.
package source

import (
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const (
	// Module prefixes the import path of every shipped package.
	Module = "github.com/machine/machine/spec"
	// Folder holds a project's own specs and policy files.
	Folder = ".machine"
	// BuiltinPrefix starts the name of every shipped file.
	BuiltinPrefix = "builtin/"
	// OwnPackage is the CUE package that a lifecycle's own files are put in.
	OwnPackage = "lifecycle"

	copies        = "cue.mod/pkg/" + Module // where a spec's folder may hold its own copy of a shipped package
	maxSourceSize = 4 << 20
)

// A Source is all the CUE text that a lifecycle is made of.
type Source struct {
	Files []File `json:"files"`
	// Address is what Find takes, in the main checkout, to read the source again.
	// It is no part of the content.
	Address string `json:"-"`
}

// A File is one CUE file of a Source.
type File struct {
	Name    string `json:"name"`              // as errors show it
	Package string `json:"package,omitempty"` // the shipped package it belongs to; empty for the lifecycle's own
	Policy  bool   `json:"policy,omitempty"`
	Text    string `json:"text"`
}

// Diff is a unified diff from s to next. A file that has only moved, as by eject, does not show.
func (s Source) Diff(next Source) string {
	var b strings.Builder
	added := slices.Clone(next.Files)
	for _, old := range s.Files {
		now := File{Name: "/dev/null"}
		if i := slices.IndexFunc(added, old.samePart); i >= 0 {
			now = added[i]
			added = slices.Delete(added, i, i+1)
		}
		b.WriteString(old.diff(now))
	}
	for _, f := range added {
		b.WriteString(File{Name: "/dev/null"}.diff(f))
	}
	return b.String()
}

func (f File) samePart(other File) bool {
	return f.Package == other.Package && f.Policy == other.Policy && path.Base(f.Name) == path.Base(other.Name)
}

func (f File) diff(next File) string {
	_, hunks, _ := strings.Cut(string(diff.Diff(f.Name, []byte(f.Text), next.Name, []byte(next.Text))), "\n")
	return hunks
}
