// Package commands runs programs, has runs take turns at them, and finds the scripts that a shell line runs.
package commands

import "github.com/machine/machine/machine"

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{
		"exec":           machine.Func(execProgram),
		"shell.programs": machine.Func(shellPrograms),
		"turn":           machine.Func(takeTurn),
	}
}
