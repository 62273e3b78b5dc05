package native

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/judge"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
)

// passable is a plan.Object that C can be given.
type passable interface{ argument() cfunc.Word }

// result is what a function returned, or what a cell held.
type result struct {
	word cfunc.Word
	// seen was read at once: a later call may free its string.
	seen plan.Seen
}

func (h *host) result(word cfunc.Word) result {
	seen := plan.Seen{Value: word.Value(), Type: word.Type.Name}
	if h.view == plan.Data {
		if seen.Value = value.AsText(seen.Value); word.Type == cfunc.Pointer && seen.Value != nil {
			seen.Value, seen.Opaque = "a pointer", true
		}
	}
	return result{word, seen}
}

func (r result) argument() cfunc.Word { return r.word }
func (r result) See() plan.Seen       { return r.seen }

func (r result) Get(name string) (any, error) {
	return nil, fmt.Errorf("a %s has no attribute `%s`", r.word.Type.Name, name)
}

// cell is an out-parameter, which is passed by its address.
type cell struct {
	cfunc.Cell
	last result
}

// newCell is out(TYPE) or out(TYPE, VALUE).
func (h *host) newCell(args []any, kwargs *value.Map) (_ any, err error) {
	initial := cfunc.Word{Type: kinds.LookupCType(value.Str(args[0]))}
	if len(args) > 1 {
		if initial, err = h.convert(initial.Type, args[1]); err != nil {
			return nil, err
		}
	}
	c := &cell{h.memory.NewCell(initial), result{word: initial}}
	h.cells, h.loans = append(h.cells, c), append(h.loans, loan{block: c.Block, label: kwargs.Text("label")})
	return c, nil
}

func (c *cell) argument() cfunc.Word { return c.Address() }
func (c *cell) See() plan.Seen       { return plan.Seen{Value: "an out-parameter", Opaque: true} }

func (c *cell) Get(name string) (any, error) {
	if name != "value" {
		return nil, fmt.Errorf("an out-parameter has only `value`, not `%s`", name)
	}
	return c.last, nil
}

type buffer struct{ cfunc.Block }

// newBuffer is buffer(BYTES), buffer(SIZE) or buffer(SIZE, BYTES).
func (h *host) newBuffer(args []any, kwargs *value.Map) (any, error) {
	start := plan.See(args[len(args)-1]).Value
	content, isData := value.Data(start)
	size, hasSize := args[0].(int64)
	switch {
	case !isData && (!hasSize || len(args) > 1 && start != nil):
		return nil, fmt.Errorf("a buffer starts with text or bytes, not %s", value.TypeName(start))
	case !hasSize:
		size = int64(len(content))
	case int64(len(content)) > size:
		return nil, fmt.Errorf("%d bytes do not fit in a buffer of %d", len(content), size)
	}
	b := &buffer{h.memory.Allocate(int(size), content)}
	h.loans = append(h.loans, loan{b.Block, kwargs.Text("label"), kwargs.Bool("lenient")})
	return b, nil
}

func (b *buffer) argument() cfunc.Word { return b.Address() }
func (b *buffer) See() plan.Seen       { return plan.Seen{Value: value.Bytes(b.Bytes())} }

func (b *buffer) Get(name string) (any, error) {
	return nil, fmt.Errorf("a buffer has no attribute `%s`", name)
}

// written(BUFFER, LENGTH, COMPLAINT) is the start of a buffer.
func written(args []any, _ *value.Map) (any, error) {
	data, length := args[0].(*buffer).Bytes(), plan.See(args[1]).Value
	n, isInteger := length.(int64)
	if !isInteger || n < 0 || n > int64(len(data)) {
		return nil, fmt.Errorf(value.Str(args[2]), judge.Quote(length), len(data))
	}
	return value.Bytes(data[:n]), nil
}
