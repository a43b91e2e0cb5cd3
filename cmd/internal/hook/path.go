package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks ends a loop of symbolic links, as the kernel does.
const maxLinks = 40

// absolute joins without cleaning, since a link in front of ".." changes where that leads.
func absolute(dir, name string) string {
	switch {
	case name == "":
		return dir
	case filepath.IsAbs(name):
		return name
	}
	return dir + "/" + name
}

// physical follows every link in an absolute path, whether or not its end exists.
func physical(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	done, rest := "/", path
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(done, name)
		if next == done {
			continue
		}
		target, err := os.Readlink(next)
		if err != nil || links == maxLinks {
			done = next
			continue
		}
		if links, rest = links+1, target+"/"+rest; filepath.IsAbs(target) {
			done = "/"
		}
	}
	return done
}

// destinations lists where a path may lead: some tools drop "dir/.." before the kernel sees it.
func destinations(path string) []string {
	if clean := filepath.Clean(path); clean != path {
		return slices.Compact([]string{physical(path), physical(clean)})
	}
	return []string{physical(path)}
}

// below names path from dir, which holds it.
func below(dir, path string) string {
	rel, _ := filepath.Rel(dir, path) // both are absolute
	return filepath.ToSlash(rel)
}
