package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
)

// write replaces a file. If the command is interrupted, the old file stays and
// no temporary one is left.
func (a *app) write(path string, produce func(io.Writer) error) error {
	return a.beforeExit(func() error {
		return atomicfile.Stream(path, func(w io.Writer) error { return produce(cancellableWriter{a.ctx, w}) })
	})
}

// save replaces the text of a file that was read.
func (a *app) save(file *source.File, text string) error {
	return a.beforeExit(func() error { return atomicfile.Replace(file, text) })
}

// saveSpec is save for a command that takes any text for a spec. It spares the other files that a `*` has named.
func (a *app) saveSpec(file *source.File, text string) error {
	if filepath.Ext(file.Name) != ".zsdl" && !specLine().MatchString(file.Text) {
		return fmt.Errorf("%s was left alone: its name does not end in .zsdl, and it has no line `spec: NAME`", file.Name)
	}
	return a.save(file, text)
}

var specLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^spec:[ \t]+[^\s#]`) })

// beforeExit runs write, and keeps the program from exiting until it ends. After an interrupt it does not start.
func (a *app) beforeExit(write func() error) error {
	a.writing.RLock()
	defer a.writing.RUnlock()
	if err := a.ctx.Err(); err != nil {
		return err
	}
	return write()
}

// awaitWrites waits for the writes that an interrupted command left running.
func (a *app) awaitWrites() {
	a.writing.Lock()
	defer a.writing.Unlock()
}

type cancellableWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellableWriter) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
