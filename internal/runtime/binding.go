package runtime

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

// binding adapts calls of one of the spec's functions to one library, and adapts the answers back.
type binding struct {
	*spec.Binding
	function  string
	isCommand bool
	// hasBytes is set by call if an argument is bytes.
	hasBytes bool
}

// unbound is the empty Binding, used for functions that declare none.
var unbound spec.Binding

func bindingOf(target backend.Target, function string) binding {
	b := binding{Binding: &unbound, function: function, isCommand: target.Library.Backend == kinds.CLI}
	if declared, ok := target.Library.Bindings[function]; ok || b.isCommand {
		b.Binding = &declared
	}
	if b.isCommand && b.Output == "" {
		b.Output = map[string]string{"str": "text", "bytes": "bytes"}[spec.FunctionOf(target.Spec, function).Returns]
	}
	return b
}

// call converts a case's arguments into the call that the library expects.
func (b *binding) call(args []value.Value, kwargs value.Value) (planner.Call, error) {
	t := template{function: b.function, args: args}
	call := planner.Call{Function: cmp.Or(b.Symbol, b.function), Via: b.Via, Args: args, Prototype: b.Prototype, RejectsWith: b.RejectsWith}
	if b.HasStdin {
		call.Stdin = t.argument(int64(b.Stdin))
		if t.err != nil {
			return call, t.err
		}
		call.Args = slices.Delete(slices.Clone(args), b.Stdin, b.Stdin+1)
	}
	if b.Args != nil {
		call.Args = t.list(b.Args)
	}
	if b.isCommand && b.Symbol != "" {
		call.Args = slices.Concat([]value.Value{b.Symbol}, call.Args)
	}
	own, isMap := kwargs.(*value.Map)
	if kwargs != nil && !isMap {
		return call, fmt.Errorf("the keyword arguments of %s are %s, not a mapping", b.function, value.TypeName(kwargs))
	}
	if b.Kwargs.Len()+own.Len() > 0 {
		call.Kwargs = merged(t.mapping(b.Kwargs), own)
	}
	call.Setup, call.Env = t.setup(b.Setup), t.mapping(b.Env)
	b.hasBytes = slices.ContainsFunc(call.Args, func(arg value.Value) bool { _, isBytes := arg.(value.Bytes); return isBytes })
	return call, t.err
}

// read converts the library's answer into the form that the spec records.
func (b binding) read(answer Answer, fault *plan.Fault) Answer {
	if answer.Ending == Rejected && b.hasBytes && b.RejectsWith == nil && refusesAType(fault) {
		answer.Ending, answer.Message = Unbound, "it takes no bytes: "+answer.Message
	}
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
			key = value.JSON(answer.Value) // The table's keys were converted in the same way.
		}
		if translated, ok := b.Results.Lookup(key); ok {
			answer.Value = translated
		}
	}
	return answer
}

// aboutAType matches the errors that Python and Node raise when they want a string and get bytes.
var aboutAType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)'bytes'|bytes-like|(not|got|type|to) bytes|instance of (Buffer|Uint8Array)|is not a function|` +
		`(expect(s|ed)?|must be|should be|requires?|not|only) (to be )?(an? |of type )?(non-empty )?["'\x60]?str(ing)?\b`)
})

// refusesAType reports whether a function rejected an argument for its type, without looking at its content.
func refusesAType(fault *plan.Fault) bool {
	return fault != nil && (slices.Contains(fault.Classes, "TypeError") || slices.Contains(fault.Classes, "AttributeError")) &&
		aboutAType().MatchString(fault.Message)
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
	if output == "chomp" {
		line, hasNewline := strings.CutSuffix(stdout, "\n")
		if hasNewline && expr.Platform() == "win32" {
			return strings.TrimSuffix(line, "\r"), false
		}
		return strings.TrimSuffix(stdout, "\n"), false
	}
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
