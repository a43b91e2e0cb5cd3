// Package lists holds the effects that only compute: splitting arguments, and ordering by needs.
package lists

import "github.com/machine/machine/machine"

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{
		"args.parse":  machine.Func(argsParse),
		"graph.order": machine.Func(graphOrder),
	}
}
