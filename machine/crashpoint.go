//go:build !crash

package machine

// crashPoint marks a moment at which the crash tests kill the process. Only their build has any code for it.
func crashPoint(name, key string) {}
