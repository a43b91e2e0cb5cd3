package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/machine/machine/spec/internal/fault"
)

// A Shelf finds lifecycles, with the shipped CUE module of one release behind a project's own files.
type Shelf struct{ Shipped fs.FS }

// Builtins lists the lifecycles that ship with the program.
func (sh Shelf) Builtins() []string {
	entries, _ := fs.ReadDir(sh.Shipped, "lifecycles") // embedded, so it is there
	var names []string
	for _, e := range entries {
		if e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names
}

// Names lists the lifecycles and policy files in a project's own folder.
func Names(project fs.FS) []string {
	entries, _ := fs.ReadDir(project, Folder) // no folder, no names
	var names []string
	for _, e := range entries {
		name, isFile := strings.CutSuffix(e.Name(), ".cue")
		if strings.HasPrefix(name, ".") {
			continue
		}
		if files, _ := cueFiles(project, path.Join(Folder, name)); isFile || len(files) > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Find reads the lifecycle that a command line names. A bare name is looked
// up in the main checkout at root; a path is relative to dir.
func (sh Shelf) Find(name, root, dir string) (Source, error) {
	full := name
	if !filepath.IsAbs(name) {
		full = filepath.Join(dir, name)
	}
	if !strings.ContainsRune(name, '/') && !strings.HasSuffix(name, ".cue") && name != "." && name != ".." {
		project := os.DirFS(root)
		known := slices.Contains(sh.Builtins(), name) || slices.Contains(Names(project), name)
		if files, _ := cueFiles(os.DirFS(full), "."); known || len(files) == 0 {
			return sh.Named(project, name)
		}
	}
	info, err := os.Stat(full)
	if err != nil {
		return Source{}, fault.New("", "", "cannot read the spec %s: %v", name, errors.Unwrap(err))
	}
	src := Source{Address: full}
	if rel, err := filepath.Rel(root, full); err == nil && filepath.IsLocal(rel) {
		src.Address = "./" + rel
	}
	if parent := filepath.Dir(full); filepath.Base(parent) == Folder {
		named, err := sh.Named(os.DirFS(filepath.Dir(parent)), strings.TrimSuffix(filepath.Base(full), ".cue"))
		if filepath.Dir(parent) != root {
			named.Address = src.Address
		}
		return named, err
	}
	base, names := filepath.Dir(full), []string{filepath.Base(full)}
	if info.IsDir() {
		base = full
		if names, err = cueFiles(os.DirFS(base), "."); err != nil || len(names) == 0 {
			return Source{}, fault.New("", "", "the folder %s holds no readable .cue file", name)
		}
	}
	prefix := base
	if rel, err := filepath.Rel(root, base); err == nil && filepath.IsLocal(rel) {
		prefix = rel
	}
	if err := src.read(os.DirFS(base), names, prefix, File{}); err != nil {
		return Source{}, err
	}
	return sh.withImports(src, os.DirFS(base), ".", prefix)
}

// Named reads the lifecycle called name from a project's files, which may be
// a checkout or a git tree, or else from the built-ins.
func (sh Shelf) Named(project fs.FS, name string) (Source, error) {
	src := Source{Address: name}
	own, err := cueFiles(project, path.Join(Folder, name))
	switch {
	case errors.Is(err, fs.ErrPermission):
		return Source{}, fault.New("", "", "cannot read the spec: %v", err)
	case len(own) > 0:
		err = src.read(project, own, "", File{})
	default:
		files, _ := cueFiles(sh.Shipped, path.Join("lifecycles", name))
		err = src.read(sh.Shipped, files, BuiltinPrefix, File{})
	}
	if err != nil {
		return Source{}, err
	}
	file := path.Join(Folder, name+".cue")
	if _, err := fs.Lstat(project, file); !errors.Is(err, fs.ErrNotExist) && fs.ValidPath(file) {
		if err := src.read(project, []string{file}, "", File{Policy: len(src.Files) > 0}); err != nil {
			return Source{}, err
		}
	}
	if len(src.Files) == 0 {
		known := append(sh.Builtins(), Names(project)...)
		slices.Sort(known)
		return Source{}, fault.New("", fault.Choices(name, slices.Compact(known)), "no lifecycle is called %q", name)
	}
	return sh.withImports(src, project, path.Join(Folder, name), "")
}

// cueFiles lists the CUE files of dir, leaving out editors' hidden ones.
func cueFiles(fsys fs.FS, dir string) ([]string, error) {
	entries, err := fs.ReadDir(fsys, dir)
	var names []string
	for _, e := range entries {
		if !e.IsDir() && strings.HasSuffix(e.Name(), ".cue") && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, path.Join(dir, e.Name()))
		}
	}
	return names, err
}

// read adds the named files, each as a copy of like.
func (s *Source) read(fsys fs.FS, names []string, prefix string, like File) error {
	for _, name := range names {
		like.Name = path.Join(prefix, name)
		if info, err := fs.Stat(fsys, name); err == nil && info.Size() > maxSourceSize {
			return fault.New("", "", "%s is larger than the limit of %d MiB", like.Name, maxSourceSize>>20)
		}
		text, err := fs.ReadFile(fsys, name)
		if err == nil && prefix != BuiltinPrefix {
			text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		}
		if err != nil {
			return fault.New("", "", "cannot read the spec %s: %v", like.Name, err)
		}
		// To CUE a lone CR ends no line, so a first comment would swallow the file.
		like.Text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(text))
		s.Files = append(s.Files, like)
	}
	return nil
}

// withImports adds the packages that s imports, directly or not: the copies that
// its folder dir holds, else the shipped ones. Load reports the imports that cannot be met.
func (sh Shelf) withImports(s Source, fsys fs.FS, dir, prefix string) (Source, error) {
	seen := map[string]bool{}
	for i := 0; i < len(s.Files); i++ {
		if !s.mayImportNew(i, seen) {
			continue
		}
		file, err := parser.ParseFile(s.Files[i].Name, s.Files[i].Text, parser.ImportsOnly)
		if err != nil {
			continue
		}
		for imp := range file.ImportSpecs() {
			importPath, _ := strconv.Unquote(imp.Path.Value)
			pkg, ok := strings.CutPrefix(importPath, Module+"/")
			if !ok || seen[pkg] || strings.Contains(pkg, "/") {
				continue
			}
			seen[pkg] = true
			if files, _ := cueFiles(fsys, path.Join(dir, copies, pkg)); len(files) > 0 {
				err = s.read(fsys, files, prefix, File{Package: pkg})
			} else {
				files, _ = cueFiles(sh.Shipped, pkg)
				err = s.read(sh.Shipped, files, BuiltinPrefix, File{Package: pkg})
			}
			if err != nil {
				return Source{}, err
			}
		}
	}
	return s, nil
}

// mayImportNew spares most files a parse: it looks for the path of a package that is not among seen.
func (s Source) mayImportNew(i int, seen map[string]bool) bool {
	return slices.ContainsFunc(strings.Split(s.Files[i].Text, Module+"/")[1:], func(rest string) bool {
		pkg, _, _ := strings.Cut(rest, `"`)
		return !seen[pkg]
	})
}

// Package reads one shipped package.
func (sh Shelf) Package(name string) (Source, error) {
	var src Source
	files, err := cueFiles(sh.Shipped, name)
	if err == nil {
		err = src.read(sh.Shipped, files, BuiltinPrefix, File{Package: name})
	}
	return src, err
}
