package stamp

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Of returns the stamp of the file at path. It follows no link.
// The stamp includes the change time, which tools that set the modification time back leave alone.
func Of(path string) (Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), changed: changeTime(path), Mode: info.Mode()}, nil
}

// basicInfo is Windows' FILE_BASIC_INFO.
type basicInfo struct {
	_, _, _ int64 // when the file was made, read and written
	changed windows.Filetime
	_       uint32 // its attributes
}

// changeTime returns zero where Windows does not tell, as on a FAT disk.
func changeTime(path string) int64 {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0
	}
	const evenFoldersAndLinks = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_REPARSE_POINT
	// A handle that only reads attributes is in no other program's way.
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, 0, nil, windows.OPEN_EXISTING, evenFoldersAndLinks, 0)
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(handle)
	var info basicInfo
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	if err != nil || info.changed == (windows.Filetime{}) {
		return 0
	}
	return info.changed.Nanoseconds()
}
