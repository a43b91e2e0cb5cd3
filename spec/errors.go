package spec

import (
	"fmt"
	"slices"
	"strings"

	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"
	"github.com/agnivade/levenshtein"
)

// An Error is one fault in a spec, or in data given to one.
type Error struct {
	Pos     string `json:"pos,omitempty"` // file:line:col
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (e Error) String() string {
	if e.Pos == "" {
		return e.Message
	}
	return e.Pos + ": " + e.Message
}

// Errors is every fault that was found.
type Errors []Error

func (es Errors) Error() string {
	lines := make([]string, len(es))
	for i, e := range es {
		lines[i] = e.String()
		if e.Hint != "" {
			lines[i] += "; " + e.Hint
		}
	}
	return strings.Join(lines, "\n")
}

// add records a fault once, however many generated states share it.
func (es *Errors) add(pos, hint, format string, args ...any) {
	if e := (Error{pos, fmt.Sprintf(format, args...), hint}); !slices.Contains(*es, e) {
		*es = append(*es, e)
	}
}

func (es Errors) orNil() error {
	if len(es) == 0 {
		return nil
	}
	return es
}

func fault(pos, hint, format string, args ...any) Errors {
	return Errors{{pos, fmt.Sprintf(format, args...), hint}}
}

// Suggest asks whether a near spelling among known was meant, or returns "".
func Suggest(word string, known []string) string {
	best, least := "", min(2, (len(word)+1)/2)+len(word)/8+1
	for _, k := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k)); d < least {
			best, least = k, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// choices is Suggest, falling back on a short list of all that is known.
func choices(word string, known []string) string {
	if hint := Suggest(word, known); hint != "" || len(known) == 0 || len(known) > 16 {
		return hint
	}
	return "known: " + strings.Join(known, ", ")
}

// position prints p, unless it lies in text that the loader made up.
func position(p token.Pos) string {
	if !p.IsValid() || p.Filename() == "" {
		return ""
	}
	return p.String()
}

// fromCUE restates CUE's errors about the value called what, falling back on
// pos where CUE gives no position.
func fromCUE(err error, pos, what string) Errors {
	var es Errors
	for _, e := range cueerrors.Errors(err) {
		at := pos
		for _, p := range cueerrors.Positions(e) {
			if s := position(p); s != "" {
				at = s
				break
			}
		}
		msg := cueMessage(e)
		if strings.Contains(msg, "errors in empty disjunction") {
			continue
		}
		if what != "" {
			msg = what + ": " + msg
		}
		es.add(at, "", "%s", msg)
	}
	if es == nil {
		es.add(pos, "", "%s: %v", what, err)
	}
	return es
}

// cueMessage is e's text without its path, which names the loader's own fields.
func cueMessage(e cueerrors.Error) string {
	return cueerrors.StringWithConfig(e, &cueerrors.Config{OmitPath: true})
}

// usualForm shows how to write a part of a spec that is often written otherwise, or returns "".
func usualForm(what string) string {
	switch kind, _, _ := strings.Cut(what, " "); kind {
	case "next", "event":
		return `write next: [{to: "STATE"}]`
	case "when":
		return "write the condition without quotes"
	case "gate", "ask", "reject":
		return `write gate: {ask: "QUESTION", reject: "STATE"}`
	case "bind":
		return `write bind: effect: "EFFECT"`
	case "exec.argv":
		return `write ["PROGRAM", "ARG"], or ["sh", "-c", "LINE"] for a shell line`
	}
	return ""
}
