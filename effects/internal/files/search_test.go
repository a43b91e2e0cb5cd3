package files

import (
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestFileSearch(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{
		"log/a.md":      "see N-009 and N-012",
		"log/N-030.md":  "",
		"log/b.md":      "nothing",
		"log/sub/c.md":  "N-500",
		"log/latin1.md": "caf\xe9",
	})
	f.Gives("file.search", `{"dir": "log", "patterns": ["*.md"], "regexp": "N-(\\d+)"}`,
		`"paths":["N-030.md","a.md"]`, `"highest":30`, `"problems":["log/latin1.md: `)
	f.Gives("file.search", `{"patterns": ["log/a.md"], "regexp": "X-(\\d+)|N-(\\d+)"}`, `"highest":12`, `"problems":[]`)
	f.Gives("file.search", `{"dir": "missing", "patterns": ["**"], "regexp": "N"}`, `"paths":[]`, `"highest":0`)
}
