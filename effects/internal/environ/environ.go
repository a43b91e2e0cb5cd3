// Package environ holds the effect that reads the environment.
package environ

import (
	"context"
	"os"

	"github.com/machine/machine/machine"
)

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{"env.read": machine.Func(envRead)}
}

type readWith struct {
	Name string `json:"name"`
}

type readOut struct {
	Value string `json:"value"`
}

func envRead(_ context.Context, _ machine.Request, with readWith) (readOut, error) {
	return readOut{os.Getenv(with.Name)}, nil
}
