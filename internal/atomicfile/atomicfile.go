// Package atomicfile replaces files so that a reader, a crash or a full disk
// sees the old content or the new, never a part.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
)

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream replaces the file at path with what write produces. An existing file
// keeps its mode, a symbolic link is followed, and a device or pipe such as
// /dev/stdout is written in place.
func Stream(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		// The cause alone is clearer than one that names the temporary file.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Lstat(path)
	if err == nil && old.Mode()&fs.ModeSymlink != 0 {
		if old, err = os.Stat(path); err != nil || !old.Mode().IsRegular() {
			return fill(path, os.O_CREATE, write)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if old != nil && !old.Mode().IsRegular() {
		return fill(path, 0, write)
	}

	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".zsdl-%016x.tmp", rand.Uint64()))
	// O_NONBLOCK means nothing to a regular file, and spares package os four system calls.
	err = fill(temporary, os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, write)
	if err == nil && old != nil {
		err = os.Chmod(temporary, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

func fill(path string, flags int, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return err
	}
	if err := write(file); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}
