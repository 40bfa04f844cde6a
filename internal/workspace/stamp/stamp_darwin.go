package stamp

import "syscall"

func times(stat *syscall.Stat_t) (modified, changed int64) {
	return stat.Mtimespec.Nano(), stat.Ctimespec.Nano()
}
