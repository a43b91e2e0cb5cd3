//go:build crash

package machine

import (
	"os"
	"path/filepath"
	"syscall"
)

// crashPoint kills the process the first time that it reaches each point, which it notes in $MACHINE_CRASH.
func crashPoint(name, key string) {
	if dir := os.Getenv("MACHINE_CRASH"); dir != "" && os.Mkdir(filepath.Join(dir, key+" "+name), 0o777) == nil {
		syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
}
