package report

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/value"
)

// A JSON document is made of objects, lists, ints and spec values. Unlike
// encoding/json, this keeps a spec's big integers and lone surrogates, and
// never holds a report of a million results in memory.
type (
	object []member
	member struct {
		key   string
		value any
	}
	list iter.Seq[any]
)

func listOf[T any](items []T, convert func(T) any) list {
	return func(yield func(any) bool) {
		for _, item := range items {
			if !yield(convert(item)) {
				return
			}
		}
	}
}

func listWith(items ...any) list { return list(slices.Values(items)) }

func nullIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func writeJSON(w io.Writer, document any) error {
	e := encoder{out: bufio.NewWriterSize(w, 64<<10)}
	e.any(document, 0)
	e.text("\n")
	return e.out.Flush()
}

// encoder leaves errors to its writer, which keeps the first until Flush.
type encoder struct {
	out     *bufio.Writer
	scratch []byte
}

func (e *encoder) any(v any, depth int) {
	count := 0
	switch v := v.(type) {
	case object:
		e.text("{")
		for _, m := range v {
			e.separate(&count, depth+1)
			e.leaf(m.key, depth)
			e.text(": ")
			e.any(m.value, depth+1)
		}
		e.close("}", count, depth)
	case list:
		e.text("[")
		for item := range v {
			e.separate(&count, depth+1)
			e.any(item, depth+1)
		}
		e.close("]", count, depth)
	case int:
		e.leaf(int64(v), depth)
	default:
		e.leaf(v, depth)
	}
}

// leaf also escapes what JSON allows but a terminal would act on.
func (e *encoder) leaf(v value.Value, depth int) {
	e.scratch = value.AppendIndentedJSON(e.scratch[:0], v, depth)
	copied := 0
	for i, b := range e.scratch {
		if b <= '~' {
			continue
		}
		if r, size := utf8.DecodeRune(e.scratch[i:]); isHidden(r) {
			fmt.Fprintf(e.out, `%s\u%04x`, e.scratch[copied:i], r)
			copied = i + size
		}
	}
	_, _ = e.out.Write(e.scratch[copied:])
}

func (e *encoder) separate(count *int, depth int) {
	if *count++; *count > 1 {
		e.text(",")
	}
	e.newline(depth)
}

func (e *encoder) close(bracket string, count, depth int) {
	if count > 0 {
		e.newline(depth)
	}
	e.text(bracket)
}

func (e *encoder) newline(depth int) {
	e.text("\n")
	for range depth {
		e.text("  ")
	}
}

func (e *encoder) text(text string) { _, _ = e.out.WriteString(text) }
