package core

import "strings"

// A Next is a command that may follow.
type Next struct {
	Event    string   `json:"event"` // empty for a bare step
	Command  string   `json:"command"`
	Doc      string   `json:"doc,omitempty"`
	Optional []string `json:"optional,omitempty"` // further keys that it takes
}

// Next lists the commands that may follow, with "…" for each value to fill in.
func (s Snapshot) Next() []Next {
	next, key := []Next{}, ""
	if s.Signed {
		key = " --key …"
	}
	switch {
	case s.Phase == Running:
		return next
	case s.NeedsConsent():
		next = append(next,
			Next{Event: string(Approve), Command: "machine approve " + s.Run + key, Doc: "repeat effect " + s.Work.Intent.Name},
			Next{Event: string(Reject), Command: "machine reject " + s.Run + key, Doc: "take it as failed"})
	case s.Phase == Interrupted:
		next = append(next, Next{Command: "machine step " + s.Run, Doc: "resume"})
	case s.Phase == Awaiting:
		next = append(next, Next{Command: "machine step " + s.Run, Doc: "look again"})
	}
	for _, o := range s.Offers {
		words := []string{"machine", "step", s.Run, o.Event}
		if s.Phase == AtGate && (o.Event == string(Approve) || o.Event == string(Reject)) {
			words = []string{"machine", o.Event, s.Run + key}
		}
		for _, key := range o.Required {
			words = append(words, quoteKey(key)+"=…")
		}
		next = append(next, Next{o.Event, strings.Join(words, " "), o.Doc, o.Optional})
	}
	return next
}

func quoteKey(key string) string {
	if strings.ContainsFunc(key, func(c rune) bool { return !idRune(c) }) {
		return "'" + strings.ReplaceAll(key, "'", `'\''`) + "'"
	}
	return key
}
