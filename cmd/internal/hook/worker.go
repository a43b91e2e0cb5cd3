package hook

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/wholefile"
	"github.com/machine/machine/machine"
)

// workerFile names the run with a fenced return that this subagent stepped last.
// Subagents share their parent's session id, so only hooks can tell them apart.
func (k *hook) workerFile(in *repo) string {
	return filepath.Join(in.Place.State, "workers", fmt.Sprintf("%.16x", sha256.Sum256([]byte(k.Session+" "+k.Agent))))
}

func (k *hook) noteWorker(r *run) {
	if k.Agent == "" || r.View.Fence == "" {
		return
	}
	if known, _ := os.ReadFile(k.workerFile(r.repo)); string(known) == r.Run {
		return
	}
	if err := wholefile.Put(k.workerFile(r.repo), []byte(r.Run)); err != nil {
		k.warn(err)
	}
}

func (k *hook) forgetWorker() {
	for _, in := range k.repos {
		if k.Agent != "" {
			os.Remove(k.workerFile(in)) // most subagents have none
		}
	}
}

// owed gives the run, if any, that has ended with a fenced return and whose worker this is:
// a subagent that stepped it, or an agent started for it. A driver reads the return from the store.
func (k *hook) owed() *run {
	if k.app.Getenv("MACHINE_STAGE") != "" {
		return nil
	}
	for _, in := range k.repos {
		var id string
		if k.Agent != "" {
			stepped, _ := os.ReadFile(k.workerFile(in))
			id = string(stepped)
		} else if k.kind == harness.Stopping {
			id = k.app.Getenv("MACHINE_RUN")
		}
		if id == "" {
			continue
		}
		report, _ := in.Status(id) // a run that is gone is owed nothing
		if report.Phase == machine.Final && report.View.Fence != "" && report.View.Returns != nil {
			return k.newRun(in, report)
		}
	}
	return nil
}
