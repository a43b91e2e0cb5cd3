// Package policy works out a first policy for task from what a project holds, and tries it.
package policy

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/literal"

	_ "embed"
)

//go:embed projects.cue
var table string

type row struct {
	Kind, Works, Oracle, Setup string
	Has                        []string
	Holds                      map[string]string
	Whole                      bool
}

// A Policy is the commands that suit a project.
type Policy struct {
	Oracle, Setup string
	From          []string // the files that led to them
}

// Detect looks at the top of a checkout. If it knows nothing there, it says what it looked for.
func Detect(ctx context.Context, root string) (p Policy, sought []string, err error) {
	var rows []row
	if err := cuecontext.New().CompileString(table).LookupPath(cue.ParsePath("rows")).Decode(&rows); err != nil {
		return p, nil, fmt.Errorf("read the table of projects: %w", err)
	}
	var oracles, setups []string
	taken, whole := map[string]bool{}, false
	for _, r := range rows {
		if !slices.Contains(sought, r.Has[0]) {
			sought = append(sought, r.Has[0])
		}
		if taken[r.Kind] || !r.fits(ctx, root) {
			continue
		}
		if taken[r.Kind], p.From = true, append(p.From, r.Has[0]); !whole {
			oracles, whole = append(oracles, r.Oracle), r.Whole
		}
		if r.Setup != "" {
			setups = append(setups, r.Setup)
		}
	}
	p.Oracle, p.Setup = strings.Join(oracles, " && "), strings.Join(setups, " && ")
	return p, sought, nil
}

func (r row) fits(ctx context.Context, root string) bool {
	for _, name := range r.Has {
		if _, err := os.Stat(filepath.Join(root, name)); err != nil {
			return false
		}
	}
	for name, expr := range r.Holds {
		if text, err := os.ReadFile(filepath.Join(root, name)); err != nil || !regexp.MustCompile(expr).Match(text) {
			return false
		}
	}
	probe := exec.CommandContext(ctx, "sh", "-c", r.Works)
	probe.Dir = root
	return r.Works == "" || probe.Run() == nil
}

// Text is the policy file, given the defaults of its lists.
func (p Policy) Text(types, protected, carry []string) string {
	return fmt.Sprintf(`// The bar that every task of this project must clear. Written from %s.
settings: {
	// The suite. It runs on each change in a clean checkout, whatever the task gives.
	oracle: %s

	// What prepares a checkout. It may run again in one that it has prepared.
	setup: %s

	// What a task runs at red and green, unless it gives a check. Empty means the oracle.
	check: ""

	// Globs of the files that a task may change, unless it gives a surface. Empty means that it must.
	surface: []

	// The types that a task may have. maintenance changes code with no failing test; the gate then says so first.
	types: %s

	// Files that only a surface which names them can change.
	protected: %s

	// Ignored files that a clean checkout borrows when there is no setup.
	carry: %s
}
`, strings.Join(p.From, " and "), quote(p.Oracle), quote(p.Setup), list(types), list(protected), list(carry))
}

func quote(text string) string {
	if strings.Contains(text, `"`) && !strings.ContainsAny(text, "#\n") && !strings.HasPrefix(text, `""`) {
		return `#"` + text + `"#`
	}
	return literal.String.Quote(text)
}

func list(items []string) string {
	const perLine = 5
	var lines []string
	for some := range slices.Chunk(items, perLine) {
		quoted := make([]string, len(some))
		for i, item := range some {
			quoted[i] = quote(item)
		}
		lines = append(lines, strings.Join(quoted, ", "))
	}
	if len(lines) == 1 {
		return "[" + lines[0] + "]"
	}
	return "[\n\t\t" + strings.Join(lines, ",\n\t\t") + ",\n\t]"
}
