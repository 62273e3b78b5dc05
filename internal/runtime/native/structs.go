package native

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/cfunc"
)

// structure is a C struct. It is passed by value to a parameter of its own type, and otherwise by its address.
type structure struct {
	cfunc.Struct
	host *host
}

// structs implements structs(TYPES), which returns the helper struct(NAME) or struct(NAME, POINTER).
func (h *host) structs(declared []any, _ *value.Map) (any, error) {
	types := declared[0].(*value.Map)
	return eval.Func(func(args []any, kwargs *value.Map) (any, error) {
		name := value.Str(append(args, "")[0])
		t := cfunc.TypeOf(types.Get(name))
		switch {
		case t.Fields == nil:
			return nil, fmt.Errorf("`types` has no struct `%s`%s", name,
				phrase.DidYouMean(name, slices.Sorted(maps.Keys(maps.Collect(types.All()))), ""))
		case kwargs.Len() > 0 || len(args) > 2:
			return nil, errors.New("`struct` takes a name, and perhaps a pointer; assign its fields afterwards")
		case len(args) == 1:
			s := &structure{h.memory.NewStruct(t), h}
			h.loans = append(h.loans, loan{block: s.Block, label: "the struct `" + name + "`"})
			return s, nil
		}
		pointer, isPassable := args[1].(passable)
		if !isPassable || !pointer.argument().Type.IsPointer() || pointer.argument().IsZero() {
			return nil, fmt.Errorf("there is no `%s` at %s", name, value.Repr(eval.See(args[1]).Value))
		}
		return &structure{cfunc.StructAt(pointer.argument(), t), h}, nil
	}), nil
}

func (s *structure) argument() cfunc.Word { return s.Address() }

// See returns the fields as a mapping. A string field is shown as its address, because its memory may have been freed.
func (s *structure) See() plan.Seen {
	fields := value.NewMap()
	for i, name := range s.Type.Fields {
		field := s.Field(i)
		if field.Type.Scalar == nil {
			fields.Set(name, (&structure{field, s.host}).See().Value)
			continue
		}
		word := field.Cell().Load()
		if word.Type.IsPointer() {
			word.Type = cfunc.Pointer
		}
		fields.Set(name, word.Value())
	}
	return plan.Seen{Value: fields, Type: s.Type.Name}
}

func (s *structure) field(name string) (cfunc.Struct, error) {
	i := slices.Index(s.Type.Fields, name)
	if i >= 0 {
		return s.Field(i), nil
	}
	return cfunc.Struct{}, fmt.Errorf("`%s` has no field `%s`%s", s.Type.Name, name, phrase.DidYouMean(name, s.Type.Fields, ""))
}

func (s *structure) Get(name string) (any, error) {
	field, err := s.field(name)
	switch {
	case err != nil:
		return nil, err
	case field.Type.Scalar == nil:
		return &structure{field, s.host}, nil
	}
	return s.host.result(field.Cell().Load()), nil
}

func (s *structure) Set(key value.Value, v any) error {
	field, err := s.field(value.Str(key))
	if err != nil {
		return err
	}
	switch converted, err := s.host.argument(field.Type, v); converted := converted.(type) {
	case cfunc.Struct:
		copy(field.Bytes(), converted.Bytes())
	default:
		if err != nil {
			return fmt.Errorf("the field `%s`: %w", key, err)
		}
		field.Cell().Store(converted.(cfunc.Word))
	}
	return nil
}
