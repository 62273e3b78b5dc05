package worker

import (
	"bytes"

	"github.com/zsdl-lang/zsdl/internal/base/process"
)

// outputMark ends the output of one request. Its first byte does not recur in it.
const outputMark = "\x1e\x00zsdl\x00\x1f"

// transcript keeps the end of what a worker printed during each request that
// may yet be reported.
type transcript struct {
	// marks counts the requests whose output is complete.
	marks    int
	finished []passage
	current  process.Tail
	// held may be the start of a mark.
	held []byte
}

type passage struct {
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
		if len(t.finished) > window { // The worker is never further ahead.
			t.finished = t.finished[1:]
		}
		t.finished = append(t.finished, passage{t.marks, text})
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
