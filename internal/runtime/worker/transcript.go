package worker

import (
	"bytes"

	"github.com/zsdl-lang/zsdl/internal/base/process"
)

// outputMark separates the output of one request from the next. Its first byte occurs only once in it, which keeps the
// search for a partial mark simple.
const outputMark = "\x1e\x00zsdl\x00\x1f"

// transcript keeps the tail of what a worker printed during each recent request.
type transcript struct {
	// marks counts the requests whose output is complete.
	marks    int
	finished []requestOutput
	current  process.Tail
	// held is the end of the last write, if that could be the start of a mark.
	held []byte
}

type requestOutput struct {
	index int
	text  string
}

func (t *transcript) Write(data []byte) (int, error) {
	rest := data
	if len(t.held) > 0 {
		rest = append(t.held, data...)
	}
	for {
		before, after, found := bytes.Cut(rest, []byte(outputMark))
		if !found {
			break
		}
		_, _ = t.current.Write(before)
		t.finish()
		rest = after
	}
	cut := bytes.LastIndexByte(rest, outputMark[0])
	if cut < 0 || !bytes.HasPrefix([]byte(outputMark), rest[cut:]) {
		cut = len(rest)
	}
	_, _ = t.current.Write(rest[:cut])
	t.held = bytes.Clone(rest[cut:])
	return len(data), nil
}

func (t *transcript) finish() {
	text := t.current.String()
	if text != "" {
		if len(t.finished) > window { // The worker is never more than window requests ahead.
			t.finished = t.finished[1:]
		}
		t.finished = append(t.finished, requestOutput{t.marks, text})
		t.current = process.Tail{}
	}
	t.marks++
}

func (t *transcript) during(index int) string {
	if index >= t.marks {
		return t.current.String()
	}
	for _, finished := range t.finished {
		if finished.index == index {
			return finished.text
		}
	}
	return ""
}
