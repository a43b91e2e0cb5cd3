package hook

import (
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/hook/shell"
)

// namedFiles is the absolute paths that a command plainly uses.
type namedFiles struct {
	patched, changed, read []string
	// edits says that it changes files which it does not spell out, most likely under its folder.
	edits bool
}

// filesOf knows redirections, and a few programs.
func filesOf(c shell.Command) (files namedFiles) {
	changed, read, patched, operands := c.Writes, c.Reads, []string(nil), c.Operands()
	switch c.Name {
	case "apply_patch":
		patched = patchedFiles(strings.Join(append(operands, c.Input), "\n"))
	case "rm", "mv", "tee":
		changed = append(changed, operands...)
	case "truncate", "touch":
		changed = append(changed, without(operands, valuesOf(c, "-s", "-r", "-d", "-t"))...)
	case "cp", "ln", "install", "rsync":
		if target := valuesOf(c, "-t"); target != nil && c.Name != "rsync" {
			operands = target
		}
		remote := func(word string) bool { return c.Name == "rsync" && strings.Contains(word, ":") }
		changed = append(changed, slices.DeleteFunc(operands[max(0, len(operands)-1):], remote)...)
	case "dd":
		for _, word := range operands {
			if name, ok := strings.CutPrefix(word, "of="); ok {
				changed = append(changed, name)
			}
		}
	case "find":
		if end := slices.IndexFunc(c.Args, func(word string) bool { return strings.HasPrefix(word, "-") }); c.Is("find -delete", nil) || execsChange(c) {
			changed = append(changed, c.Args[:max(end, 0)]...)
		}
	case "patch":
		files.edits = !c.Is("patch --dry-run|-d|-o", nil)
	case "cat", "head", "tail", "less", "more", "nl", "bat":
		read = append(read, operands...)
	case "grep", "rg", "sed", "awk", "perl":
		rest := operands[min(1, len(operands)):] // the first is a pattern or a program
		if read = append(read, rest...); isInPlace(c) {
			changed = append(changed, existing(known(c, rest))...)
			files.edits = len(known(c, rest)) == 0 && !slices.Contains(rest, found)
		}
	}
	files.patched, files.changed, files.read = known(c, patched), known(c, changed), existing(known(c, read))
	return files
}

// found stands for each file in what find runs.
const found = "{}"

// isInPlace spells out perl's options, since one such as -Mstrict holds an i too.
func isInPlace(c shell.Command) bool {
	return c.Is("sed -i|-i.*|--in-place*", nil) || c.Is("perl -i*|-pi*|-ni*|-0pi*", nil)
}

func execsChange(c shell.Command) bool {
	i := slices.IndexFunc(c.Args, func(word string) bool { return word == "-exec" || word == "-execdir" })
	if i < 0 || i+1 == len(c.Args) {
		return false
	}
	inner := shell.Command{Name: c.Args[i+1], Args: c.Args[i+2:]}
	return inner.Is("rm|mv|truncate", nil) || isInPlace(inner)
}

// valuesOf lists the words that follow some options.
func valuesOf(c shell.Command, options ...string) (values []string) {
	for i := 1; i < len(c.Args); i++ {
		if slices.Contains(options, c.Args[i-1]) {
			values = append(values, c.Args[i])
		}
	}
	return values
}

func without(words, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(unwanted, word) })
}

// known gives the paths of the words that the line spells out.
func known(c shell.Command, words []string) (paths []string) {
	if i := slices.Index(words, found); i >= 0 { // and then comes the end of find's command
		words = words[:i]
	}
	for _, word := range words {
		if path := c.Path(word); !strings.Contains(path, shell.Unknown) {
			paths = append(paths, path)
		}
	}
	return paths
}

func existing(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, expand(path)...)
	}
	return names
}
