package scratch

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"pi-goal/internal/workspace/stamp"
)

// copyFile copies one file, and never links to it. In the text files of an environment or a build, such as the
// scripts and .pth files of a Python environment, it replaces the workspace's path with the copy's.
func (u *update) copyFile(p pathPair, source stamp.Stamp) error {
	isRewritten := !p.inRepository && u.relocator.rewrites(p.name, source.Size)
	if !isRewritten && clone(p.from, p.to) {
		return os.Chtimes(p.to, time.Time{}, time.Unix(0, source.Modified))
	}
	in, err := openPlain(p.from, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	// With O_EXCL the open follows no link that a trial has left there.
	create := func() (*os.File, error) {
		return openPlain(p.to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, source.Mode.Perm())
	}
	out, err := create()
	if errors.Is(err, fs.ErrExist) && forceRemove(p.to) == nil {
		out, err = create()
	}
	if err != nil {
		return err
	}
	if isRewritten {
		err = copyRelocated(out, in, source.Size, slices.Concat(p.aliases, u.relocator.moves))
	} else {
		// On Linux this clones, where the file system can.
		_, err = io.Copy(out, in)
	}
	return errors.Join(err, out.Close(), os.Chtimes(p.to, time.Time{}, time.Unix(0, source.Modified)))
}

func copyRelocated(out, in *os.File, size int64, moves []move) error {
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(in); err != nil {
		return err
	}
	_, err := out.Write(relocate(content.Bytes(), moves...))
	return err
}
