package native

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/cfunc"
)

// passable is an eval.Object that can be passed to C.
type passable interface{ argument() cfunc.Word }

// result is what a function returned, or what a cell held.
type result struct {
	word cfunc.Word
	// seen is read immediately, because a later call may free the string.
	seen plan.Seen
}

func (h *host) result(word cfunc.Word) result {
	seen := plan.Seen{Value: word.Value(), Type: word.Type.Name}
	if h.view == plan.Data {
		seen.Value = value.AsText(seen.Value)
		if word.Type == cfunc.Pointer && seen.Value != nil {
			seen.Value, seen.Opaque = "a pointer", true
		}
	}
	return result{word, seen}
}

func (r result) argument() cfunc.Word { return r.word }
func (r result) See() plan.Seen       { return r.seen }

func (r result) Get(string) (any, error) { return nil, eval.ErrNoAttribute }

// cell is an out-parameter, which is passed by its address.
type cell struct {
	cfunc.Cell
	last result
	host *host
}

// storedType looks up the C type that is named in a call of helper.
func storedType(helper string, name any) (*kinds.CType, error) {
	found := kinds.LookupCType(value.Str(name))
	if found == nil || found.Class == kinds.CVoid {
		hint := phrase.DidYouMean(value.Str(name), kinds.ArgumentType.Choices, "")
		return nil, fmt.Errorf("`%s` takes the name of a C type, such as \"c_int\"%s", helper, hint)
	}
	return found, nil
}

// newCell implements out(TYPE) and out(TYPE, VALUE).
func (h *host) newCell(args []any, kwargs *value.Map) (any, error) {
	held, err := storedType("out", append(args, "")[0])
	if err != nil {
		return nil, err
	}
	initial := cfunc.Word{Type: held}
	if len(args) > 1 {
		if initial, err = h.convert(initial.Type, args[1]); err != nil {
			return nil, err
		}
	}
	c := &cell{h.memory.NewCell(initial), h.result(initial), h}
	h.cells, h.loans = append(h.cells, c), append(h.loans, loan{block: c.Block, label: cmp.Or(kwargs.Text("label"), "an out-parameter")})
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

func (c *cell) Set(key value.Value, v any) error {
	if _, err := c.Get(value.Str(key)); err != nil {
		return err
	}
	word, err := c.host.convert(c.Holds(), v)
	if err == nil {
		c.Store(word)
		c.last = c.host.result(word)
	}
	return err
}

type buffer struct{ cfunc.Block }

// newBuffer implements buffer(BYTES), buffer(SIZE) and buffer(SIZE, BYTES).
func (h *host) newBuffer(args []any, kwargs *value.Map) (any, error) {
	if len(args) == 0 {
		return nil, errors.New("`buffer` takes a size or bytes")
	}
	start := eval.See(args[len(args)-1]).Value
	content, isData := value.Data(start)
	size, hasSize := eval.See(args[0]).Value.(int64)
	switch {
	case size < 0 || size > kinds.MaxBuffer:
		return nil, fmt.Errorf("a buffer holds from 0 to %d bytes, not %d", kinds.MaxBuffer, size)
	case !isData && (!hasSize || len(args) > 1 && start != nil):
		return nil, fmt.Errorf("a buffer starts with text or bytes, not %s", value.TypeName(start))
	case !hasSize:
		size = int64(len(content))
	case int64(len(content)) > size:
		return nil, fmt.Errorf("%d bytes do not fit in a buffer of %d", len(content), size)
	}
	b := &buffer{h.memory.Allocate(int(size), content)}
	h.loans = append(h.loans, loan{b.Block, cmp.Or(kwargs.Text("label"), "a buffer"), kwargs.Bool("lenient")})
	return b, nil
}

func (b *buffer) argument() cfunc.Word { return b.Address() }
func (b *buffer) See() plan.Seen       { return plan.Seen{Value: value.Bytes(b.Bytes())} }

func (b *buffer) Get(string) (any, error) { return nil, eval.ErrNoAttribute }

// Set takes an index and a byte.
func (b *buffer) Set(key value.Value, v any) error {
	index, isIndex := key.(int64)
	n, isByte := eval.See(v).Value.(int64)
	if !isIndex || index < 0 || index >= int64(len(b.Bytes())) || !isByte || n < 0 || n > 255 {
		return fmt.Errorf("a buffer takes a number up to 255 at an index below %d", len(b.Bytes()))
	}
	b.Bytes()[index] = byte(n)
	return nil
}

// written implements written(BUFFER, LENGTH, COMPLAINT), which returns the first LENGTH bytes of a buffer.
func written(args []any, _ *value.Map) (any, error) {
	data, length := args[0].(*buffer).Bytes(), eval.See(args[1]).Value
	n, isInteger := length.(int64)
	if !isInteger || n < 0 || n > int64(len(data)) {
		return nil, fmt.Errorf(value.Str(args[2]), judge.Quote(length), len(data))
	}
	return value.Bytes(data[:n]), nil
}
