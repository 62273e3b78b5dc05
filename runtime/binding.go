package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/planner"
)

// binding translates between one of the spec's functions and one library.
type binding struct {
	*spec.Binding
	function  string
	isCommand bool
}

// unbound is the Binding of a function that has none.
var unbound spec.Binding

func bindingOf(target backend.Target, function string) binding {
	b := binding{&unbound, function, target.Library.Backend == kinds.CLI}
	if declared, ok := target.Library.Bindings[function]; ok || b.isCommand {
		b.Binding = &declared
	}
	if b.isCommand && b.Output == "" {
		b.Output = map[string]string{"str": "text", "bytes": "bytes"}[spec.FunctionOf(target.Spec, function).Returns]
	}
	return b
}

// call arranges a case's arguments for the library.
func (b binding) call(args []value.Value) (call planner.Call, err error) {
	call = planner.Call{Function: cmp.Or(b.Symbol, b.function), Args: args, Prototype: b.Prototype, RejectsWith: b.RejectsWith}
	if b.HasStdin {
		if call.Stdin, err = b.argument(args, int64(b.Stdin)); err != nil {
			return call, err
		}
		call.Args = slices.Delete(slices.Clone(args), b.Stdin, b.Stdin+1)
	}
	if b.Args != nil {
		filled, err := b.fill(b.Args, args)
		if err != nil {
			return call, err
		}
		call.Args = filled.(value.List)
	}
	if b.isCommand && b.Symbol != "" {
		call.Args = slices.Concat([]value.Value{b.Symbol}, call.Args)
	}
	return call, nil
}

func (b binding) argument(args []value.Value, index int64) (value.Value, error) {
	if index < 0 || index >= int64(len(args)) {
		return nil, fmt.Errorf("the binding of %s takes argument %d, counted from 0, but the case has %d", b.function, index, len(args))
	}
	return args[index], nil
}

// fill replaces each {arg: N} in a template, at any depth.
func (b binding) fill(template value.Value, args []value.Value) (_ value.Value, err error) {
	m, _ := template.(*value.Map)
	if index, ok := m.Get("arg").(int64); ok && m.Len() == 1 {
		return b.argument(args, index)
	}
	filled := value.MapChildren(template, func(child value.Value) value.Value {
		if err == nil {
			child, err = b.fill(child, args)
		}
		return child
	})
	return filled, err
}

// read puts the library's answer in the spec's terms.
func (b binding) read(answer Answer) Answer {
	if b.isCommand {
		answer = b.readCommand(answer)
	}
	if answer.Ending != Returned || answer.Opaque {
		return answer
	}
	if slices.ContainsFunc(b.Errors, func(code value.Value) bool { return value.Equal(code, answer.Value) }) {
		answer.Ending, answer.Message, answer.Value = Rejected, "returned "+outcome.Brief(answer.Value), nil
	} else if b.Results != nil {
		key, isText := answer.Value.(string)
		if !isText {
			key = value.JSON(answer.Value) // As the key was made from what the spec wrote.
		}
		if translated, ok := b.Results.Lookup(key); ok {
			answer.Value = translated
		}
	}
	return answer
}

func (b binding) readCommand(answer Answer) Answer {
	output := b.Output
	stdout, hasOutput := answer.Value.(value.Bytes)
	switch {
	case output == "status" && answer.Ending == backend.Returned:
		answer.Value, answer.Opaque = int64(0), false
	case output == "status" && answer.Ending == backend.Rejected:
		answer.Ending, answer.Message = backend.Returned, ""
	case !hasOutput, output == "bytes", !utf8.Valid(stdout) && output != "json":
	default:
		answer.Value, answer.Opaque = readOutput(string(stdout), output)
	}
	return answer
}

func readOutput(stdout, output string) (v value.Value, opaque bool) {
	text := strings.TrimRightFunc(stdout, unicode.IsSpace)
	if output == "text" {
		return text, false
	}
	plain, err := value.ParseJSON(text)
	if err == nil {
		v, err = value.PlainOf(plain).DecodeData()
	}
	switch {
	case err == nil:
		return v, false
	case output == "json":
		return "output that is not JSON: " + outcome.Brief(text), true
	}
	return text, false
}
