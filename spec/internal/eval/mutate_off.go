//go:build !mutate

package eval

// mutate leaves a condition's result alone. Only `make mutate` builds a program in which it does not.
func mutate(_, _ string, holds bool) bool { return holds }
