// Package atomicfile replaces files so that a reader, a crash or a full disk
// sees the old content or the new, never a part.
package atomicfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Write replaces the file at path with data.
func Write(path string, data []byte) error { return Stream(path, writing(data)) }

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Stream replaces the file at path with what write produces. An existing file
// keeps its owner and mode, a symbolic link is followed, and a device or pipe such as
// /dev/stdout is written in place.
func Stream(path string, write func(io.Writer) error) error {
	return stream(path, write, func() error { return nil })
}

// stream is like Stream, but calls mayReplace just before the rename, and stops if that returns an error.
func stream(path string, write func(io.Writer) error, mayReplace func() error) error {
	if err := replace(path, write, mayReplace); err != nil {
		// The cause alone is clearer than one that names the temporary file.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, write func(io.Writer) error, mayReplace func() error) error {
	old, err := os.Lstat(path)
	if err == nil && old.Mode()&fs.ModeSymlink != 0 {
		old, err = os.Stat(path)
		if err != nil || !old.Mode().IsRegular() {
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
	// O_NONBLOCK has no effect on a regular file, and saves package os four system calls.
	err = fill(temporary, os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, write)
	if err == nil {
		err = mayReplace()
	}
	if err == nil {
		err = install(temporary, path, old)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

// install moves a finished file to path. old describes the file that is there, or is nil.
func install(finished, path string, old fs.FileInfo) error {
	if old == nil {
		return os.Rename(finished, path)
	}
	if giveOwner(finished, old) != nil {
		// Writing in place would keep the owner, but a crash or a full disk could then leave half a file.
		return errors.New("it belongs to another user or group, so it cannot be replaced whole; put a copy of your own in its place")
	}
	if err := os.Chmod(finished, old.Mode()); err != nil {
		return err
	}
	return os.Rename(finished, path)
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

// Replace replaces the content of a file that was read earlier, keeping its encoding. An empty file stands for one that
// does not exist. It refuses if the file has appeared or changed since, so that nobody's edit is lost, or if the result
// could not be read back.
func Replace(file *source.File, text string) error {
	if text == file.Text {
		return nil
	}
	data := file.Encode(text)
	if problem := source.New(file.Name, data).Problem(); problem != nil {
		return fmt.Errorf("%s was left alone, since after the change: %s", file.Name, problem.Message)
	}
	if err := MakeFolder(filepath.Dir(file.Name)); err != nil {
		return err
	}
	unlock, err := lock(file.Name)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file.Name, Cause(err))
	}
	defer unlock()
	refusal := unchanged(file)
	if refusal != nil {
		return refusal
	}
	// Editors ignore the lock, so check again just before the rename.
	err = stream(file.Name, writing(data), func() error {
		refusal = unchanged(file)
		return refusal
	})
	return cmp.Or(refusal, err)
}

func unchanged(file *source.File) error {
	now, err := Read(file.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && file.Text == "":
		return nil
	case errors.Is(err, errIrregular):
		return fmt.Errorf("cannot write %s: %w", file.Name, errIrregular)
	case err == nil && now.Problem() == nil && now.Text == file.Text:
		return nil
	case file.Text == "":
		return fmt.Errorf("%s has been written meanwhile, so it was left alone; run the command again", file.Name)
	}
	return fmt.Errorf("%s has changed since it was read, so it was left alone; run the command again", file.Name)
}

var errIrregular = errors.New("not a regular file")

// Read is source.Read for a file that another file names, or that is to be replaced.
// It refuses a pipe or a device, which could block for ever.
func Read(path string) (*source.File, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errIrregular}
	}
	return source.Read(path)
}

// MakeFolder makes a folder and those above it.
func MakeFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot create the folder %s: %w", folder, Cause(err))
	}
	return nil
}

// Cause drops the operation and path from a file error, for a message that has its own.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Holds reports whether a file's content is exactly what write produces.
func Holds(path string, write func(io.Writer) error) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	old := &comparer{r: file}
	return write(old) == nil && old.matched == info.Size()
}

// comparer is a writer that fails as soon as its input differs from r.
type comparer struct {
	r       io.Reader
	matched int64
}

func (c *comparer) Write(p []byte) (int, error) {
	old := make([]byte, len(p))
	_, err := io.ReadFull(c.r, old)
	if err != nil || !bytes.Equal(old, p) {
		return 0, errors.New("the content differs")
	}
	c.matched += int64(len(p))
	return len(p), nil
}
