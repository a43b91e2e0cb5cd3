// Package caller finds out which conversation gives a command.
//
// Most harnesses put its id in a variable. Where one does not, or an agent has started another and both
// ids are there, only the hook knows: it sees the command first, and announces it in the store's folder.
package caller

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/wholefile"
)

// Override is the variable that names the conversation, whatever a harness says.
const Override = "MACHINE_OWNER"

const (
	folder = "callers"
	// lifetime allows for a command that waits for the user's permission.
	lifetime = 24 * time.Hour
)

// Variables lists those that can name a conversation, the strongest first.
func Variables() []string {
	names := []string{Override}
	for _, h := range harness.All {
		names = append(names, h.IDs...)
	}
	return names
}

// Find gives the conversation of a command with these words, or "".
func Find(getenv func(string) string, store string, words []string) (id string) {
	for _, name := range Variables() {
		id = cmp.Or(id, getenv(name))
	}
	if around := harness.Around(getenv); len(around) > 1 || len(around) == 1 && id == "" {
		return cmp.Or(Announced(store, words), id)
	}
	return id
}

// ToolWords stands for the words of a call of an MCP tool.
func ToolWords(tool, subject string) []string { return []string{"mcp " + tool + " " + subject} }

type announcement struct {
	Session string    `json:"session"`
	Words   []string  `json:"words"`
	Time    time.Time `json:"time"`
}

// Announce says that a conversation is about to give a command that has these words, and maybe more.
func Announce(store, session string, words []string) error {
	dir := filepath.Join(store, folder)
	entries, _ := os.ReadDir(dir) // no folder, nothing to clear
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			os.Remove(filepath.Join(dir, e.Name()))
		}
	}
	text, _ := json.Marshal(announcement{session, words, time.Now()}) // strings and a time always encode
	return wholefile.Put(filepath.Join(dir, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", words)))), text)
}

// Announced gives the conversation that was the last to announce a command with these words, or "".
func Announced(store string, words []string) string {
	var last announcement
	entries, _ := os.ReadDir(filepath.Join(store, folder)) // no folder, no announcements
	for _, e := range entries {
		var a announcement
		text, _ := os.ReadFile(filepath.Join(store, folder, e.Name())) // what cannot be read does not parse
		if json.Unmarshal(text, &a) == nil && a.Time.After(last.Time) &&
			!slices.ContainsFunc(a.Words, func(word string) bool { return !slices.Contains(words, word) }) {
			last = a
		}
	}
	return last.Session
}
