package hook

import (
	"strings"

	"github.com/machine/machine/cmd/internal/hook/shell"
)

// namedFiles is the absolute paths that a command plainly uses.
type namedFiles struct{ patched, changed, read []string }

// filesOf knows redirections, and a few programs.
func filesOf(c shell.Command) (files namedFiles) {
	changed, read, patched, operands := c.Writes, c.Reads, []string(nil), c.Operands()
	switch c.Name {
	case "apply_patch":
		patched = patchedFiles(strings.Join(append(operands, c.Input), "\n"))
	case "rm", "mv", "tee", "truncate", "touch":
		changed = append(changed, operands...)
	case "cp":
		changed = append(changed, operands[max(0, len(operands)-1):]...)
	case "cat", "head", "tail", "less", "more", "nl", "bat":
		read = append(read, operands...)
	case "grep", "rg", "sed", "awk":
		rest := operands[min(1, len(operands)):] // the first is a pattern or a program
		if read = append(read, rest...); c.Is("sed -i|-i.*|--in-place*", nil) {
			changed = append(changed, existing(known(c, rest))...)
		}
	}
	return namedFiles{known(c, patched), known(c, changed), existing(known(c, read))}
}

// known gives the paths of the words that the line spells out.
func known(c shell.Command, words []string) (paths []string) {
	for _, word := range words {
		if path := c.Path(word); !strings.Contains(path, shell.Unknown) {
			paths = append(paths, path)
		}
	}
	return paths
}

func existing(paths []string) (found []string) {
	for _, path := range paths {
		found = append(found, expand(path)...)
	}
	return found
}
