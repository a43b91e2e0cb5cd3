package view

import (
	"encoding/json"
	"fmt"
)

// A Return is a finished run with its return block.
type Return struct {
	*Run
	Block string `json:"block"`
}

// Text is the block alone.
func (r Return) Text() string { return r.Block }

// A CheckedReturn is someone's block that fits a format.
type CheckedReturn struct {
	Returns   json.RawMessage `json:"returns"`
	Tokens    int             `json:"tokens"`
	Lifecycle string          `json:"-"`
}

// Text is one line.
func (c CheckedReturn) Text() string {
	return fmt.Sprintf("ok: a %s return of about %d tokens", c.Lifecycle, c.Tokens)
}
