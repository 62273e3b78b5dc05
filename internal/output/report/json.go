package report

import (
	"io"
	"iter"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// These types make up a JSON document, along with ints and spec values. A list is an iterator, so that a report of a
// million results is never held in memory.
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

func writeJSON(sink io.Writer, document any) error {
	w := jsonout.Writer{Layout: jsonout.Indented, Sink: InertJSON(sink)}
	writePart(&w, document)
	return w.Finish()
}

func writePart(w *jsonout.Writer, part any) {
	switch part := part.(type) {
	case object:
		w.Open('{')
		for _, m := range part {
			w.Key(m.key)
			writePart(w, m.value)
		}
		w.Close('}')
	case list:
		w.Open('[')
		for item := range part {
			writePart(w, item)
		}
		w.Close(']')
	case int:
		value.WriteJSON(w, int64(part))
	default:
		value.WriteJSON(w, part)
	}
}
