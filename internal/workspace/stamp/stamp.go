// Package stamp tells whether a file has changed, without reading it.
package stamp

import (
	"io/fs"
	"time"
)

// RacyWindow covers coarse file clocks: a file written this shortly before
// it was read can change again without its timestamps showing it.
const RacyWindow = 2 * time.Second

// A Stamp is a file's metadata. If two settled stamps are equal, the file has not changed between them.
type Stamp struct {
	Size              int64
	Modified, changed int64 // in Unix nanoseconds
	Inode             uint64
	Mode              fs.FileMode
}

// IfSettled returns s, or the zero stamp if the file could change again without s showing it.
func (s Stamp) IfSettled() Stamp {
	if time.Since(time.Unix(0, max(s.Modified, s.changed))) < RacyWindow {
		return Stamp{}
	}
	return s
}
