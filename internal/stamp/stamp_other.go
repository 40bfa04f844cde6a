//go:build !linux && !darwin

package stamp

import "os"

// Of returns the stamp of the file at path. It follows no link.
func Of(path string) (Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: info.Mode()}, nil
}
