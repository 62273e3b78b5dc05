package native

import (
	"fmt"
	"math/big"
	"os"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
	"github.com/zsdl-lang/zsdl/runtime/internal/sandbox"
)

// host carries one plan through the library, and owns the memory that it lends.
type host struct {
	library *cfunc.Library
	view    plan.View
	sandbox string

	memory cfunc.Memory
	loans  []loan
	cells  []*cell
	// foreign is the warning for a function of another library, which counts unless usedOwn.
	foreign string
	usedOwn bool
}

// loan is a block that C was given.
type loan struct {
	block cfunc.Block
	label string
	// lenient marks the older ways to pass memory, whose overruns the Theseus
	// tools do not see. They only warn, so that existing specs keep passing.
	lenient bool
}

func (h *host) plans() plan.Host {
	return plan.Host{Helpers: map[string]plan.Func{
		"symbol": h.symbol, "exported": h.exported, "out": h.newCell, "buffer": h.newBuffer, "written": written, "capture": capture,
		"sandbox_path": func(args []any, _ *value.Map) (any, error) { return sandbox.Path(h.sandbox, value.Str(args[0])) },
		"len": func(args []any, _ *value.Map) (any, error) {
			data, _ := value.Data(plan.See(args[0]).Value)
			return int64(len(data)), nil
		},
	}}
}

// remark adds what the steps cannot show. A write past a buffer outranks all else that was seen.
func (h *host) remark(seen *plan.Observation) {
	if h.foreign != "" && !h.usedOwn {
		seen.Warnings = append(seen.Warnings, h.foreign)
	}
	for _, loan := range h.loans {
		if !loan.block.Overrun() {
			continue
		}
		overrun := fmt.Sprintf("the library wrote past the %d bytes of %s", len(loan.block.Bytes()), loan.label)
		if !loan.lenient {
			seen.Fault = plan.Faultf(plan.Crashed, "%s", overrun)
			return
		}
		seen.Warnings = append(seen.Warnings, overrun+"; give it a `buffer` that is large enough")
	}
}

// exported(NAME…) is the first of the names that the library has, or null.
func (h *host) exported(names []any, _ *value.Map) (any, error) {
	if i := slices.IndexFunc(value.Strings(names), h.library.Has); i >= 0 {
		return names[i], nil
	}
	return nil, nil
}

// symbol(NAME, RESTYPE, ARG_TYPES) is a function of the library.
func (h *host) symbol(args []any, _ *value.Map) (any, error) {
	name, restype, types := value.Str(args[0]), kinds.LookupCType(value.Str(args[1])), value.Strings(args[2].(value.List))
	if !h.library.Has(name) {
		return nil, &plan.Fault{Cause: plan.Unbound, Message: cfunc.NoSymbol + name, Unknown: name}
	}
	if home := h.library.OtherHome(name); home != "" {
		h.foreign = fmt.Sprintf("%s is not the library's own, but comes from %s; call a function that the library exports", name, home)
	} else {
		h.usedOwn = true
	}
	return plan.Func(func(args []any, _ *value.Map) (any, error) {
		words, err := h.arguments(name, args, types)
		if err != nil {
			return nil, err
		}
		word, err := h.library.Call(name, restype, words...)
		if err != nil {
			return nil, err
		}
		for _, c := range h.cells {
			if slices.Contains(args, any(c)) || c.Load() != c.last.word {
				c.last = h.result(c.Load())
			}
		}
		return h.result(word), nil
	}), nil
}

func (h *host) arguments(function string, args []any, types []string) (words []cfunc.Word, err error) {
	if types != nil && len(args) != len(types) {
		return nil, fmt.Errorf("%s is given %d arguments, but arg_types has %d", function, len(args), len(types))
	}
	words = make([]cfunc.Word, len(args))
	for i, arg := range args {
		as := naturalType(arg)
		if types != nil {
			as = kinds.LookupCType(types[i])
		}
		if as == nil {
			return nil, fmt.Errorf("%s is no C argument type", types[i])
		}
		if words[i], err = h.convert(as, arg); err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", i+1, function, err)
		}
	}
	return words, nil
}

// naturalType is the C type of an argument for which none is named.
func naturalType(arg any) *kinds.CType {
	switch arg := arg.(type) {
	case passable:
		return arg.argument().Type
	case bool, int64, *big.Int:
		return kinds.LookupCType("int")
	case float64:
		return kinds.LookupCType("c_double")
	}
	return cfunc.String
}

func (h *host) convert(as *kinds.CType, arg any) (cfunc.Word, error) {
	if object, ok := arg.(passable); ok {
		return object.argument().As(as)
	}
	word, block, err := h.memory.Convert(as, arg)
	if block != nil {
		h.loans = append(h.loans, loan{*block, "an argument", true})
	}
	return word, err
}

// capture(RESULT, NAME) is the result. A call with NULL may well crash, and then only the output is left to say why.
func capture(args []any, _ *value.Map) (any, error) {
	if r, ok := args[0].(result); ok && r.word.Type.IsPointer() && r.word.IsZero() {
		fmt.Fprintf(os.Stderr, "zsdl: %s is NULL\n", args[1])
	}
	return args[0], nil
}
