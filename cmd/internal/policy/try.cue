// What follows from the settings of task.
import (
	"path"
	"strings"
)

settings: _
main:     string

// Where task puts its worktrees and, unless that is the temporary folder, its clean checkouts.
let chosen = *settings.proof.checkouts | ""
worktrees: [
	if (*settings.worktrees | "") != "" {path.Resolve(main, settings.worktrees, "unix")},
	"\(main).worktrees",
][0]
pool: [
	if chosen != "" {path.Resolve(main, chosen, "unix")},
	if chosen == "" && !strings.HasPrefix("\(worktrees)/", "\(main)/") {worktrees},
]

// The lines that a worker runs to test its own work.
lines: [*settings.oracle | "", *settings.check | ""]

// The check with which a policy is tried. It leaves the first task a warm checkout, and the results of its base.
with: {
	command: settings.oracle
	setup:   settings.setup
	timeout: settings.timeout
	tree:    "HEAD"
	away:    true
	if len(pool) > 0 {scratch: pool[0]}
	env:     settings.proof.env
	neutral: settings.proof.neutral
	names:   settings.proof.names
	ignore: globs: settings.ignore
	against: base: "HEAD"
	clean: {
		carry: settings.carry
		tests: settings.tests
		for key in ["manifests", "caches", "builds"] {(key): settings.proof[key]}

		// With none, setup runs even in a warm checkout.
		installers: []
	}
}
