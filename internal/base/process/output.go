package process

import (
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"
)

// Head keeps the first Limit bytes that are written to it.
type Head struct {
	Limit int
	Bytes []byte
	// Overflowed is set if more was written.
	Overflowed bool
}

func (h *Head) Write(data []byte) (int, error) {
	kept := data[:min(len(data), h.Limit-len(h.Bytes))]
	h.Bytes = append(h.Bytes, kept...)
	h.Overflowed = h.Overflowed || len(kept) < len(data)
	return len(data), nil
}

// Tail keeps as much of the end of a stream as a report shows. Its zero value
// is ready to use.
type Tail struct{ kept []byte }

const tailSize = 4 << 10

func (t *Tail) Write(data []byte) (int, error) {
	// Keep one extra byte, so that String can tell that something was cut.
	t.kept = append(t.kept, data[max(0, len(data)-tailSize-1):]...)
	if len(t.kept) > 2*tailSize {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailSize-1:]...)
	}
	return len(data), nil
}

// String returns the end as valid UTF-8, after "…" if there was more.
func (t *Tail) String() string {
	text := string(t.kept)
	if len(text) > tailSize {
		text = "…" + strings.TrimLeft(text[len(text)-tailSize:], string(utf8.RuneError))
	}
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}

// Drain copies from a pipe to a writer, so that no process blocks on it.
type Drain struct {
	// Input is the pipe's write end. Give it to a process, and close it once that has started.
	Input *os.File

	pipe  *os.File
	ended chan struct{}

	mutex  sync.Mutex
	sink   io.Writer
	buffer []byte
}

// NewDrain returns a drain into sink, whose writes must never fail.
func NewDrain(sink io.Writer) (*Drain, error) {
	pipe, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	d := &Drain{Input: input, pipe: pipe, ended: make(chan struct{}), sink: sink, buffer: make([]byte, 32<<10)}
	go func() {
		defer close(d.ended)
		d.copyAll()
	}()
	return d, nil
}

// Sync copies what is in the pipe now, then calls inspect while nothing is
// written to the sink.
func (d *Drain) Sync(inspect func()) {
	d.copyPending()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	inspect()
}

// Close copies what is in the pipe now, and nothing after that.
func (d *Drain) Close() {
	d.Sync(func() { d.sink = io.Discard })
	Close(d.Input, d.pipe)
}

// Close closes files that may be nil, or closed already.
func Close(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
