//go:build !mutate

package eval

const mutating = false

// mutate leaves a condition's result alone. Only `make mutate` builds a program in which it does not.
func mutate(_, _ string, holds bool) bool { return holds }
