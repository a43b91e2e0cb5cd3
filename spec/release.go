package spec

import (
	"archive/zip"
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/machine/machine/spec/internal/source"
)

// Each archive is the shipped CUE of one release, which its records are audited against.
//
//go:embed released/*.zip
var released embed.FS

// A Release is the built-in lifecycles and packages that one version shipped. The zero Release is this version.
type Release struct {
	Name  string
	files fs.FS
}

// Releases lists this version, and then the earlier ones.
func Releases() []Release {
	list := []Release{{}}
	names, _ := fs.Glob(released, "released/*.zip")
	for _, name := range names {
		packed, _ := released.ReadFile(name) // embedded, so it is there and whole
		files, _ := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
		list = append(list, Release{strings.TrimSuffix(path.Base(name), ".zip"), files})
	}
	return list
}

// Find is the function [Find], as that version had it.
func (r Release) Find(name, root, dir string) (Source, error) {
	if r.files == nil {
		return Find(name, root, dir)
	}
	return source.Shelf{Shipped: r.files}.Find(name, root, dir)
}
