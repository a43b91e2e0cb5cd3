package shell

import (
	"slices"
	"strings"
)

// Is reports whether c fits a pattern, as docs/reference/language.md describes them.
// The word PATH matches an operand for which counts is true.
func (c Command) Is(pattern string, counts func(operand string) bool) bool {
	words := strings.Fields(pattern)
	if len(words) == 0 || !fits(words[0], c.Name) {
		return false
	}
	options, _ := c.split()
	for i, word := range words[1:] {
		word, absent := strings.CutPrefix(word, "!")
		matches := func(arg string) bool { return fits(word, arg) }
		var found bool
		switch {
		case word == "PATH":
			// With no operand of its own, it gets them from xargs.
			found = len(c.Operands()) == 0 || slices.ContainsFunc(c.Operands(), counts)
		case isOption(word):
			found = slices.ContainsFunc(options, matches)
		case i == 0 && !absent:
			found = c.subcommand(word) >= 0
		default:
			found = slices.ContainsFunc(c.Args, matches)
		}
		if found == absent {
			return false
		}
	}
	return true
}

// After lists the operands that follow c's subcommand, if that fits word.
func (c Command) After(word string) []string {
	i := c.subcommand(word)
	if i < 0 {
		return nil
	}
	return Command{Args: c.Args[i+1:]}.Operands()
}

// subcommand finds word as the first operand, passing over any that may be an option's value.
func (c Command) subcommand(word string) int {
	mayBeValue := false
	for i, arg := range c.Args {
		switch {
		case isOption(arg):
			mayBeValue = !strings.Contains(arg, "=")
		case fits(word, arg):
			return i
		case !mayBeValue:
			return -1
		default:
			mayBeValue = false
		}
	}
	return -1
}

func fits(word, arg string) bool {
	for choice := range strings.SplitSeq(word, "|") {
		prefix, open := strings.CutSuffix(choice, "*")
		if inner, anywhere := strings.CutPrefix(prefix, "*"); open && anywhere && strings.Contains(arg, inner) {
			return true
		}
		if choice == arg || open && strings.HasPrefix(arg, prefix) || len(choice) == 2 && choice[0] == '-' && hasShort(arg, choice[1]) {
			return true
		}
	}
	return false
}

// hasShort reports whether arg is a run of short options that holds letter.
func hasShort(arg string, letter byte) bool {
	letters, ok := strings.CutPrefix(arg, "-")
	return ok && strings.IndexByte(letters, letter) >= 0 && !strings.ContainsAny(letters, "-=/. ")
}
