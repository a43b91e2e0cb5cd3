//go:build !linux

package volume

import "golang.org/x/sys/unix"

// networked names the file system of dir, if it is one that other machines may share.
func networked(dir string) string {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil || fs.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(fs.Fstypename[:])
}
