package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	_ "embed"
)

//go:embed caches.cue
var cacheTable string

// Needs is what a worker on a task must be able to use, besides the repository.
type Needs struct {
	Folders  []string // that of the worktrees, and then that of the clean checkouts if it is another
	Caches   []string
	Commands []string // the first words of those that run the tests
	Sockets  bool
}

// FindNeeds reads them from task's settings, and from the files of the main checkout.
func FindNeeds(ctx context.Context, settings json.RawMessage, main string) (n Needs, err error) {
	var worktrees string
	var pool, lines []string
	derived := derive(settings, main)
	if err := errors.Join(
		derived.LookupPath(cue.ParsePath("worktrees")).Decode(&worktrees),
		derived.LookupPath(cue.ParsePath("pool")).Decode(&pool),
		derived.LookupPath(cue.ParsePath("lines")).Decode(&lines),
	); err != nil {
		return n, fmt.Errorf("read the settings of task: %w", err)
	}
	n.Folders, n.Commands = slices.Compact(append([]string{worktrees}, pool...)), firstWords(lines)
	err = n.findCaches(ctx, main)
	return n, err
}

// firstWords gives each command of some shell lines up to its first operand, such as "go test".
func firstWords(lines []string) (commands []string) {
	plain := regexp.MustCompile(`^[\w./-]+$`)
	for _, command := range regexp.MustCompile(`&&|[;\n]`).Split(strings.Join(lines, "\n"), -1) {
		var words []string
		for _, word := range strings.Fields(command) {
			if words == nil && strings.Contains(word, "=") {
				continue
			} else if !plain.MatchString(word) {
				words = nil // what is left, such as "sh -c", would stand for any command
				break
			}
			if words = append(words, word); len(words) > 1 && word[0] != '-' {
				break
			}
		}
		if text := strings.Join(words, " "); text != "" && words[0] != "cd" && !slices.Contains(commands, text) {
			commands = append(commands, text)
		}
	}
	return commands
}

func (n *Needs) findCaches(ctx context.Context, main string) error {
	var caches []struct {
		Has, Path string
		Sockets   bool
	}
	if err := cuecontext.New().CompileString(cacheTable).LookupPath(cue.ParsePath("caches")).Decode(&caches); err != nil {
		return fmt.Errorf("read the table of caches: %w", err)
	}
	for _, cache := range caches {
		list := exec.CommandContext(ctx, "git", "-C", main, "ls-files", "--", ":(glob)**/"+cache.Has)
		if files, _ := list.Output(); len(files) == 0 {
			continue
		}
		n.Sockets = n.Sockets || cache.Sockets
		// Away from the project, so that no file which an agent can write chooses the folder.
		ask := exec.CommandContext(ctx, "sh", "-c", cache.Path)
		ask.Dir = "/"
		out, absent := ask.Output()
		if path := strings.TrimSpace(string(out)); absent == nil && filepath.IsAbs(path) {
			n.Caches = append(n.Caches, path)
		}
	}
	return nil
}
