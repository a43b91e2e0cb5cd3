package drive

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// constrain journals the operator's constraints and sends their events.
func (d *driver) constrain(ctx context.Context) error {
	declared := slices.Sorted(maps.Keys(d.plan.Constraints))
	given, err := phrases(d.Options.Constraints, declared)
	if err != nil {
		return err
	}
	for _, phrase := range declared {
		if env := d.plan.Constraints[phrase].Env; env != "" && d.app.Getenv(env) == "1" && !slices.Contains(given, phrase) {
			given = append(given, phrase)
		}
	}
	if d.DriveOut.Constraints = given; d.Phase == machine.Final {
		return nil
	}
	for _, phrase := range given {
		inputs := []machine.Input{{Kind: machine.Constrain, Event: phrase}}
		if c := d.plan.Constraints[phrase]; c.Event != "" {
			inputs = append(inputs, machine.Input{Kind: machine.Event, Event: c.Event, Data: c.Args})
		}
		for _, in := range inputs {
			// A constraint that cannot be applied must stop the drive, refused or not.
			if _, err := d.store.Send(ctx, d.Run, in); err != nil {
				return fmt.Errorf("constraint %q: %w", phrase, err)
			}
		}
	}
	return d.read(d.Run)
}

// phrases splits words into declared phrases, however they were quoted or capitalised.
func phrases(words, declared []string) (found []string, err error) {
	normal := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return strings.ContainsRune(" \t,-_", c) }), " ") + " "
	}
	for rest := normal(strings.Join(words, " ")); strings.TrimSpace(rest) != ""; {
		longest := ""
		for _, phrase := range declared {
			if strings.HasPrefix(rest, normal(phrase)) && len(phrase) > len(longest) {
				longest = phrase
			}
		}
		if rest = strings.TrimSpace(rest); longest == "" {
			known := "this lifecycle declares none"
			if len(declared) > 0 {
				known = "known: " + strings.Join(declared, ", ")
			}
			return nil, &machine.Error{Code: machine.Invalid, Message: fmt.Sprintf("unknown constraint %q", rest), Hint: cmp.Or(spec.Suggest(rest, declared), known)}
		}
		if rest = strings.TrimPrefix(rest+" ", normal(longest)); !slices.Contains(found, longest) {
			found = append(found, longest)
		}
	}
	return found, nil
}

// barredBy gives the constraint that forbids the next stage, if one does.
func (d *driver) barredBy() string {
	for _, phrase := range d.DriveOut.Constraints {
		if d.plan.Constraints[phrase].Stop {
			return phrase
		}
	}
	return ""
}
