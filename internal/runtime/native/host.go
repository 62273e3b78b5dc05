package native

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"os"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/cfunc"
	"github.com/zsdl-lang/zsdl/internal/runtime/sandbox"
)

// host runs one plan against the library, and owns the memory that it passes to C.
type host struct {
	library *cfunc.Library
	view    plan.View
	sandbox string

	memory cfunc.Memory
	loans  []loan
	cells  []*cell
	// inCallback is the first error from a callback. It is kept here because it cannot propagate through C.
	inCallback error
	// foreign is a warning that the plan called a function of another library. It is dropped if usedOwn is set.
	foreign string
	usedOwn bool
}

// loan is a block of memory that was passed to C.
type loan struct {
	block cfunc.Block
	label string
	// lenient is set for the kinds of memory whose overruns the Theseus tools do not detect. An overrun is then only a
	// warning, so that their specs keep passing.
	lenient bool
}

func (h *host) plans() eval.Host {
	return eval.Host{
		MixesText: true, Path: sandbox.Finder(h.sandbox),
		Function: func(string) (eval.Func, error) {
			return nil, errors.New("a C library cannot be called; call one of its functions")
		},
		Callback: func(function eval.Func) eval.Object { return &callback{function, h, map[string]cfunc.Word{}} },
		Helpers: map[string]eval.Func{
			"symbol": h.symbol, "exported": h.exported, "out": h.newCell, "buffer": h.newBuffer, "structs": h.structs,
			"array": h.newArray, "written": written, "capture": capture,
			"sandbox_path": func(args []any, _ *value.Map) (any, error) { return sandbox.Path(h.sandbox, value.Str(args[0])) },
		},
	}
}

// addWarnings adds the warnings that no step can report. A buffer overrun replaces any other fault.
func (h *host) addWarnings(seen *plan.Observation) {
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

// exported implements exported(NAME…), which returns the first of the names that the library has, or null.
func (h *host) exported(names []any, _ *value.Map) (any, error) {
	i := slices.IndexFunc(value.Strings(names), h.library.Has)
	if i >= 0 {
		return names[i], nil
	}
	return nil, nil
}

// symbol implements symbol(NAME, [RESTYPE, ARG_TYPE…]), which returns a function of the library.
func (h *host) symbol(args []any, _ *value.Map) (any, error) {
	name := value.Str(args[0])
	signature := cfunc.SignatureOf(name, args[1].(value.List))
	if !h.library.Has(name) {
		return nil, &plan.Fault{Cause: plan.Unbound, Message: cfunc.NoSymbol + name, Unknown: name}
	}
	home := h.library.OtherHome(name)
	if home != "" {
		h.foreign = fmt.Sprintf("%s is not the library's own, but comes from %s; call a function that the library exports", name, home)
	} else {
		h.usedOwn = true
	}
	return eval.Func(func(args []any, kwargs *value.Map) (any, error) {
		if kwargs.Len() > 0 {
			return nil, fmt.Errorf("%s is a C function, and takes no keywords", name)
		}
		return h.call(signature, args)
	}), nil
}

func (h *host) call(signature cfunc.Signature, args []any) (any, error) {
	converted, err := h.arguments(signature.Name, args, signature.Parameters)
	if err != nil {
		return nil, err
	}
	returned, err := h.library.Call(signature, &h.memory, converted...)
	if err = cmp.Or(err, h.inCallback); err != nil {
		return nil, err
	}
	for _, c := range h.cells {
		if slices.ContainsFunc(args, func(arg any) bool { passed, _ := arg.(*cell); return passed == c }) || c.Load() != c.last.word {
			c.last = h.result(c.Load())
		}
	}
	if whole, isStruct := returned.(cfunc.Struct); isStruct {
		return &structure{whole, h}, nil
	}
	return h.result(returned.(cfunc.Word)), nil
}

func (h *host) arguments(function string, args []any, types []cfunc.Type) (converted []cfunc.Argument, err error) {
	if len(types) > 0 && len(args) != len(types) {
		return nil, fmt.Errorf("%s is given %d arguments, but arg_types has %d", function, len(args), len(types))
	}
	converted = make([]cfunc.Argument, len(args))
	for i, arg := range args {
		as := cfunc.Type{Scalar: naturalType(arg)}
		if len(types) > 0 {
			as = types[i]
		} else if n, isInteger := value.BigInt(arg); isInteger && !kinds.LookupCType("c_int").Holds(n) {
			// A function that takes an int would silently drop the rest.
			return nil, fmt.Errorf("argument %d of %s: %s does not fit in a C int; give the function `arg_types`", i+1, function, n)
		}
		if converted[i], err = h.argument(as, arg); err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", i+1, function, err)
		}
	}
	return converted, nil
}

func (h *host) argument(as cfunc.Type, arg any) (cfunc.Argument, error) {
	whole, isStruct := arg.(*structure)
	function, _ := arg.(*callback)
	switch {
	case as.Scalar == nil && as.Fields == nil:
		return nil, fmt.Errorf("%s is no C argument type", as.Name)
	case as.Scalar == nil && (!isStruct || whole.Type.Name != as.Name):
		return nil, fmt.Errorf("it must be a struct(%q)", as.Name)
	case as.Scalar == nil:
		return whole.Struct, nil
	case function != nil && as.IsCallback():
		return function.pointer(as)
	case function != nil:
		return nil, errors.New("a function can be passed only as a `callback` of `types`")
	}
	return h.convert(as.Scalar, arg)
}

// naturalType infers the C type of an argument that has no declared type.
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

// capture implements capture(RESULT, NAME), which returns RESULT. It prints a note if that is NULL, because the next
// call may crash, and the output is then the only clue.
func capture(args []any, _ *value.Map) (any, error) {
	if r, ok := args[0].(result); ok && r.word.Type.IsPointer() && r.word.IsZero() {
		fmt.Fprintf(os.Stderr, "zsdl: %s is NULL\n", args[1])
	}
	return args[0], nil
}
