package eval

import (
	"encoding/json"

	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
)

// A Drive says how a run is to be driven from where it is.
type Drive struct {
	Stage       string
	Workers     map[string]string
	Dir         string
	Hold        string
	Turns       int
	Timeout     string
	Recheck     string
	Cancel      string
	Constraints map[string]Constraint
}

// A Constraint is a phrase by which the operator limits one drive.
type Constraint struct {
	Event string
	Args  json.RawMessage
	Stop  bool
	Env   string
}

// A DriveOut is what a drive has done so far.
type DriveOut struct {
	Stages      []string `json:"stages"`
	Stop        string   `json:"stop"`
	Constraints []string `json:"constraints"`
}

type driveQuestion struct {
	Facts Facts
	Names []string
}

var drive = define("drive", func(s *Spec, q driveQuestion) (json.RawMessage, error) {
	values, err := s.pick(q.Facts, []string{"drive"})
	if err != nil {
		return nil, err
	}
	var fields data.Object
	for _, name := range q.Names {
		if v := cuex.Child(values[0], name); v.Exists() {
			value, err := encode(v, "", "drive."+name)
			if err != nil {
				return nil, err
			}
			fields = fields.With(name, value)
		}
	}
	return fields.JSON(), nil
})

// driveFields decodes the named fields of drive, and leaves the others unevaluated.
func driveFields[T any](s *Spec, f Facts, out DriveOut, names ...string) (result T, err error) {
	if !s.Drives {
		return result, nil
	}
	out.Stages, out.Constraints = append([]string{}, out.Stages...), append([]string{}, out.Constraints...)
	raw, _ := json.Marshal(out) // strings always encode
	f.Locals = []Local{{[]string{"drive", "out"}, raw}}
	raw, err = drive(s, driveQuestion{f, names})
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(raw, &result); err != nil {
		return result, fault.New("", "", "drive does not fit its schema: %v", err)
	}
	return result, nil
}

// Drive evaluates what the spec says about the next turn.
func (s *Spec) Drive(f Facts, out DriveOut) (Drive, error) {
	return driveFields[Drive](s, f, out, "stage", "workers", "dir", "hold", "turns", "timeout", "recheck", "cancel", "constraints")
}

// DriveRan evaluates the line about the turn that has just ended, if the spec has one.
func (s *Spec) DriveRan(f Facts, out DriveOut) (string, error) {
	lines, err := driveFields[struct{ Ran string }](s, f, out, "ran")
	return lines.Ran, err
}

// DriveReport evaluates the lines about a drive that has stopped, if the spec has any.
func (s *Spec) DriveReport(f Facts, out DriveOut) ([]string, error) {
	lines, err := driveFields[struct{ Report []string }](s, f, out, "report")
	return lines.Report, err
}
