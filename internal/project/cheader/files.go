package cheader

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/project"
)

const maxFileSize = 16 << 20

// toLineFeeds is needed because the parser ends a line only at LF, while C compilers also accept a lone CR.
var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText returns a header as UTF-8 with LF line ends. It reads only regular files, since
// an `#include` or a `#line` may name a pipe or a device that never ends.
func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return "", fmt.Errorf("%s is not a regular file of at most %d MiB", path, maxFileSize>>20)
	}
	file, err := source.Read(path)
	if err != nil {
		return "", err
	}
	// Comments in Latin-1 are common, and compilers accept them, so only a file with no usable text is refused.
	if file.Problem() != nil && file.Text == "" {
		return "", fmt.Errorf("%s: %s", path, file.Problem().Message)
	}
	return toLineFeeds.Replace(file.Text), nil
}

// files is the file system that the parser sees. It notes in seen each header that is opened.
type files struct{ seen project.Stamps }

func (f files) Open(name string) (fs.File, error) {
	path := filepath.FromSlash(name)
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	f.seen.Note(path)
	return textFile{strings.NewReader(text), path}, nil
}

// textFile is a header that has been read into memory.
type textFile struct {
	*strings.Reader
	path string
}

func (f textFile) Stat() (fs.FileInfo, error) { return os.Stat(f.path) }

func (textFile) Close() error { return nil }
