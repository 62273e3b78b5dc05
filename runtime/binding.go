package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/corpus/outcome"
	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
)

// binding translates between one of the spec's functions and one library.
type binding struct {
	function string
	// record is one of kinds.Binding; nil changes nothing.
	record    *value.Map
	isCommand bool
	// returns is the type that the spec declares for the result.
	returns string
}

func bindingOf(target backend.Target, function string) binding {
	return binding{
		function:  function,
		record:    target.Library.Bindings[function],
		isCommand: target.Library.Backend == kinds.CLI,
		returns:   target.Spec.Document.Map("functions").Map(function).Text("return_type"),
	}
}

// call arranges a case's arguments for the library.
func (b binding) call(args []value.Value) (backend.Call, error) {
	call := backend.Call{Function: cmp.Or(b.record.Text("symbol"), b.function), Args: args, ResultType: b.record.Text("restype")}
	for _, token := range b.record.List("arg_types") {
		call.ArgTypes = append(call.ArgTypes, cmp.Or(textOf(token), "null"))
	}
	if index, ok := b.record.Get("stdin").(int64); ok {
		var err error
		if call.Stdin, err = b.argument(args, index); err != nil {
			return call, err
		}
		call.Args = slices.Delete(slices.Clone(args), int(index), int(index)+1)
	}
	if template := b.record.List("args"); template != nil {
		rich, err := value.Decode(template)
		if err == nil {
			rich, err = b.fill(rich, args)
		}
		if err != nil {
			return call, err
		}
		call.Args = rich.(value.List)
	}
	if b.isCommand {
		if subcommand := b.record.Text("symbol"); subcommand != "" {
			call.Args = slices.Concat([]value.Value{subcommand}, call.Args)
		}
		call.Function = ""
	}
	return call, nil
}

func textOf(v value.Value) string {
	text, _ := v.(string)
	return text
}

func (b binding) argument(args []value.Value, index int64) (value.Value, error) {
	if index < 0 || index >= int64(len(args)) {
		return nil, fmt.Errorf("the binding of %s takes argument %d, counted from 0, but the case has %d", b.function, index, len(args))
	}
	return args[index], nil
}

// fill replaces each {arg: N} in a template, at any depth.
func (b binding) fill(template value.Value, args []value.Value) (filled value.Value, err error) {
	switch template := template.(type) {
	case value.List:
		items := make(value.List, len(template))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = b.fill(template[i], args)
		}
		return items, err
	case value.Tuple:
		items, err := b.fill(value.List(template), args)
		return value.Tuple(items.(value.List)), err
	case *value.Map:
		if index, ok := template.Get("arg").(int64); ok && template.Len() == 1 {
			return b.argument(args, index)
		}
		entries := value.NewMap()
		for key, item := range template.All() {
			if item, err = b.fill(item, args); err != nil {
				return nil, err
			}
			entries.Set(key, item)
		}
		return entries, nil
	}
	return template, nil
}

// read puts the library's answer in the spec's terms.
func (b binding) read(answer Answer) Answer {
	if b.isCommand {
		answer = b.readCommand(answer)
	}
	if answer.Ending != backend.Returned || answer.Opaque || b.record == nil {
		return answer
	}
	for _, plain := range b.record.List("errors") {
		if code, _ := value.Decode(plain); value.Equal(code, answer.Value) {
			answer.Ending, answer.Message, answer.Value = backend.Rejected, "returned "+outcome.Brief(answer.Value), nil
			return answer
		}
	}
	if results := b.record.Map("results"); results != nil {
		key, isText := answer.Value.(string)
		if !isText {
			key = value.JSON(answer.Value) // As the key was made from what the spec wrote.
		}
		if plain, ok := results.Lookup(key); ok {
			answer.Value, _ = value.Decode(plain)
		}
	}
	return answer
}

func (b binding) readCommand(answer Answer) Answer {
	output := cmp.Or(b.record.Text("output"), map[string]string{"str": "text", "bytes": "bytes"}[b.returns])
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
		v, err = value.DecodeData(plain)
	}
	switch {
	case err == nil:
		return v, false
	case output == "json":
		return "output that is not JSON: " + outcome.Brief(text), true
	}
	return text, false
}
