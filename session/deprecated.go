package session

// This file holds exported names that earlier releases used, and that nothing here calls any more.

// LatestWithin is like [Latest], but also takes the sessions of the folders below dir.
//
// Deprecated: Use [Files].
func LatestWithin(dir string) (string, error) { return first(Files(dir, true)) }

// Latest finds the session file that Pi last wrote for the folder dir.
//
// Deprecated: Use [Files].
func Latest(dir string) (string, error) { return first(Files(dir, false)) }

func first(paths []string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return paths[0], nil
}
