//go:build !linux

package proc

import "os"

func executable() (string, error) { return os.Executable() }

// Only Linux lets a process adopt orphans. Elsewhere one that leaves the group is out of reach.
func adoptOrphans() {}

func children() []int { return nil }
