// Package files holds the effects that find, read and write files.
package files

import "github.com/machine/machine/machine"

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{
		"file.append": machine.Func(fileAppend),
		"file.create": machine.Func(fileCreate),
		"file.glob":   machine.Func(fileGlob),
		"file.json":   machine.Func(fileJSON),
		"file.move":   machine.Func(fileMove),
		"file.read":   machine.Func(fileRead),
		"file.remove": machine.Func(fileRemove),
		"file.search": machine.Func(fileSearch),
		"file.stat":   machine.Func(fileStat),
		"file.write":  machine.Func(fileWrite),
	}
}
