//go:build cgo

package arenas

import "syscall"

func init() {
	const variable = "MALLOC_ARENA_MAX"
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur >= 4<<30 {
		return
	}
	if _, set := syscall.Getenv(variable); set {
		return
	}
	self := make([]byte, syscall.PathMax)
	n, err := syscall.Readlink("/proc/self/exe", self)
	if args := arguments(); err == nil && args != nil {
		syscall.Exec(string(self[:n]), args, append(syscall.Environ(), variable+"=1")) // if it fails, the room may yet be enough
	}
}

// arguments is os.Args, or nil if they cannot be read.
func arguments() (args []string) {
	fd, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	var arg []byte
	for buf := make([]byte, 4096); ; {
		n, err := syscall.Read(fd, buf)
		if err != nil {
			return nil
		} else if n == 0 {
			return args
		}
		for _, c := range buf[:n] {
			if c == 0 {
				args, arg = append(args, string(arg)), nil
			} else {
				arg = append(arg, c)
			}
		}
	}
}
