// Package arenas, once imported, lets the program run under a tight `ulimit -v`.
//
// Where Go has linked glibc, that reserves 64 MiB of address space for each
// thread, and leaves none for the heap. Only a variable that is set before the
// program starts can stop it, so under such a limit the program starts again.
// That cannot wait for main, since other packages allocate as they initialise.
// This one imports only syscall, which puts it ahead of them.
package arenas
