//go:build !mutate

package spec

// mutate leaves a condition's result alone. Only `make mutate` builds a program in which it does not.
func mutate(_ string, _ *Block, _ int, holds bool) bool { return holds }
