package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/view"
)

// maxReason keeps a reason well inside what a harness passes on.
const maxReason = 4000

// A verdict is an answer before it takes a harness's form. The zero verdict has no opinion.
type verdict struct {
	objection string // why the tool may not run, or the agent may not stop
	context   string // for the agent
	notice    string // for the user
}

type reply struct {
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	Specific      specific `json:"hookSpecificOutput,omitzero"`
	SystemMessage string   `json:"systemMessage,omitempty"`
}

type specific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// encode never says "allow", which would skip the user's own permission prompt.
func encode(h harness.Harness, e event, v verdict, warnings []string) []byte {
	var r reply
	switch reason := view.Clip(v.objection, maxReason); {
	case v.context != "":
		r.Specific = specific{Event: e.Name, Context: v.context}
	case reason == "":
	case h.PlainDecision:
		r.Decision, r.Reason, v.notice = "deny", reason, ""
	case e.kind == harness.BeforeTool:
		r.Specific = specific{Event: e.Name, Decision: "deny", Reason: reason}
	default:
		r.Decision, r.Reason = "block", reason
	}
	if notice := cmp.Or(strings.Join(warnings, "\n"), v.notice); notice != "" {
		r.SystemMessage = "machine: " + view.Clip(notice, maxReason)
	}
	if r == (reply{}) && !(h.AnswersStop && (e.kind == harness.Stopping || e.kind == harness.WorkerStopping)) {
		return nil
	}
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.Encode(r) // strings always encode
	return out.Bytes()
}
