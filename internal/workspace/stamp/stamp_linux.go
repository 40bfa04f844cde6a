package stamp

import "syscall"

func times(stat *syscall.Stat_t) (modified, changed int64) { return stat.Mtim.Nano(), stat.Ctim.Nano() }
