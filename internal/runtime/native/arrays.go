package native

import (
	"errors"
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/cfunc"
)

const maxArrayItems = 1_000_000

// array is a C array. It is passed by its address.
type array struct {
	cfunc.Block
	cells []cfunc.Cell
	host  *host
}

// newArray implements array(TYPE, COUNT) and array(TYPE, ITEMS).
func (h *host) newArray(args []any, kwargs *value.Map) (any, error) {
	if len(args) != 2 || kwargs.Len() > 0 {
		return nil, errors.New("`array` takes the name of a C type, and a count or a list")
	}
	itemType, err := storedType("array", args[0])
	if err != nil {
		return nil, err
	}
	items, isList := value.Items(args[1])
	count, isCount := eval.See(args[1]).Value.(int64)
	switch {
	case isList:
		count = int64(len(items))
	case !isCount:
		return nil, fmt.Errorf("an array is made from a count or a list, not %s", value.Repr(eval.See(args[1]).Value))
	}
	if count < 0 || count > maxArrayItems {
		return nil, fmt.Errorf("an array holds from 0 to %d items, not %d", maxArrayItems, count)
	}
	a := &array{host: h}
	a.Block, a.cells = h.memory.NewCells(itemType, int(count))
	h.loans = append(h.loans, loan{block: a.Block, label: "an array"})
	for i, item := range items {
		if err := a.Set(int64(i), item); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *array) argument() cfunc.Word    { return a.Address() }
func (a *array) Get(string) (any, error) { return nil, eval.ErrNoAttribute }

// See gives the items as a list.
func (a *array) See() plan.Seen {
	return plan.Seen{Value: value.ListOf(a.cells, func(cell cfunc.Cell) value.Value { return cell.Load().Value() })}
}

// Set takes an index and an item.
func (a *array) Set(key value.Value, v any) error {
	index, isIndex := key.(int64)
	if index < 0 {
		index += int64(len(a.cells))
	}
	if !isIndex || index < 0 || index >= int64(len(a.cells)) {
		return fmt.Errorf("an array of %d items has no index %s", len(a.cells), value.Repr(key))
	}
	word, err := a.host.convert(a.cells[index].Holds(), v)
	if err != nil {
		return fmt.Errorf("item %d of the array: %w", index, err)
	}
	a.cells[index].Store(word)
	return nil
}
