package spec

import (
	"embed"
	"io/fs"

	"github.com/machine/machine/spec/internal/source"
)

//go:embed */*.cue lifecycles
var shipped embed.FS

const (
	// Module prefixes the import path of every shipped package.
	Module = source.Module
	// Folder holds a project's own specs and policy files.
	Folder = source.Folder
)

func shelf() source.Shelf { return source.Shelf{Shipped: shipped} }

// Shipped is the CUE module that is built into the program: the schemas, the
// importable packages and, under lifecycles/, the built-in lifecycles.
func Shipped() fs.FS { return shipped }

// Builtins lists the lifecycles that ship with the program.
func Builtins() []string { return shelf().Builtins() }

// Names lists the lifecycles and policy files in a project's own folder.
func Names(project fs.FS) []string { return source.Names(project) }

// Find reads the lifecycle that a command line names. A bare name is looked
// up in the main checkout at root; a path is relative to dir.
func Find(name, root, dir string) (Source, error) { return shelf().Find(name, root, dir) }

// Named reads the lifecycle called name from a project's files, which may be
// a checkout or a git tree, or else from the built-ins.
func Named(project fs.FS, name string) (Source, error) { return shelf().Named(project, name) }

// Eject gives the files of a copy of a built-in, named from the copy's folder. The copy is a CUE
// module that holds the packages it imports, so the cue command reads what the loader reads.
func Eject(name string) ([]File, error) { return shelf().Eject(name) }

// DecodeSource is the inverse of a Source's Encode.
func DecodeSource(encoded string) (Source, error) { return source.Decode(encoded) }
