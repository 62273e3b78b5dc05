package plan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/pyregex"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/sandbox"
)

// This file has the helpers and operators of every Host, which work on data as Python's do.

// helper returns the Host's own, or else a common one.
func (h Host) helper(name string) (Func, error) {
	if own := h.Helpers[name]; own != nil {
		return own, nil
	}
	common, known := map[string]struct {
		arguments int
		apply     func(args []value.Value) (any, error)
	}{
		"len":     {1, func(args []value.Value) (any, error) { return expr.Apply("len", args) }},
		"list":    {1, func(args []value.Value) (any, error) { return expr.Apply("list", args) }},
		"sorted":  {1, func(args []value.Value) (any, error) { return expr.Apply("sorted", args) }},
		"str":     {1, func(args []value.Value) (any, error) { return value.Str(value.AsText(args[0])), nil }},
		"repr":    {1, func(args []value.Value) (any, error) { return value.Repr(args[0]), nil }},
		"type":    {1, func(args []value.Value) (any, error) { return typeName(args[0]), nil }},
		"matches": {2, matches},
		"regex":   {2, func(args []value.Value) (any, error) { return flagged(value.Str(args[0]), value.Str(args[1])), nil }},
		"spy":     {-1, func(args []value.Value) (any, error) { return &spy{result: append(args, nil)[0]}, nil }},
		"read":    {1, h.onFile(readFile)},
		"write":   {2, h.onFile(writeFile)},
		"exists":  {1, h.onFile(fileExists)},
	}[name]
	if !known {
		return nil, fmt.Errorf("this backend has no `%s`", name)
	}
	return func(args []any, _ *value.Map) (any, error) {
		if common.arguments >= 0 && len(args) != common.arguments {
			return nil, fmt.Errorf("`%s` takes %s", name, phrase.Count(common.arguments, "argument"))
		}
		data, err := DataOf(args)
		if err != nil {
			return nil, err
		}
		return common.apply(data)
	}, nil
}

// DataOf returns what each value is as data, or an error for one that is not.
func DataOf(values []any) (value.List, error) {
	data := make(value.List, len(values))
	for i, v := range values {
		seen := See(v)
		if data[i] = seen.Value; seen.Opaque {
			return nil, fmt.Errorf("%s cannot stand where data is needed", seen.Value)
		}
	}
	return data, nil
}

func typeName(v value.Value) string {
	return map[string]string{
		"null": "NoneType", "a boolean": "bool", "an integer": "int", "a float": "float", "text": "str",
		"a list": "list", "a tuple": "tuple", "bytes": "bytes", "a mapping": "dict",
	}[value.TypeName(v)]
}

func flagged(pattern, flags string) string {
	for _, flag := range "ims" {
		if slices.Contains([]rune(flags), flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	return pattern
}

func matches(args []value.Value) (any, error) {
	text, isText := value.Data(args[0])
	pattern, err := pyregex.Compile(value.Str(args[1]), false)
	if err != nil || !isText {
		return nil, errors.Join(errors.New("`matches` takes a text and a regular expression"), err)
	}
	return pattern.Search(string(text))
}

func (h Host) onFile(apply func(path string, rest []value.Value) (any, error)) func([]value.Value) (any, error) {
	return func(args []value.Value) (any, error) {
		if h.Sandbox == "" {
			return nil, errors.New("this backend has no sandbox")
		}
		path, err := sandbox.Path(h.Sandbox, value.Str(args[0]))
		if err != nil {
			return nil, err
		}
		return apply(path, args[1:])
	}
}

func readFile(path string, _ []value.Value) (any, error) {
	data, err := os.ReadFile(path)
	return value.AsText(value.Bytes(data)), err
}

func writeFile(path string, content []value.Value) (any, error) {
	data, isData := value.Data(content[0])
	if !isData {
		return nil, errors.New("`write` takes text or bytes")
	}
	return nil, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}

func fileExists(path string, _ []value.Value) (any, error) {
	_, err := os.Lstat(path)
	return err == nil, nil
}

type spy struct {
	result value.Value
	calls  value.List
}

func (s *spy) See() Seen { return Seen{Value: "a spy", Opaque: true} }

func (s *spy) Get(name string) (any, error) {
	if name != "calls" {
		return nil, fmt.Errorf("a spy has only `calls`, not `%s`", name)
	}
	return slices.Clone(s.calls), nil
}

// Callable returns a lambda, a spy or a Host's function as a Func, or nil.
func Callable(v any) Func {
	if s, isSpy := v.(*spy); isSpy {
		return func(args []any, _ *value.Map) (any, error) {
			s.calls = append(s.calls, value.ListOf(args, func(arg any) value.Value { return See(arg).Value }))
			return s.result, nil
		}
	}
	function, _ := v.(Func)
	return function
}

// Settable is an Object whose attributes or items can be assigned.
type Settable interface {
	Set(key value.Value, v any) error
}

func operate(operator string, operands []any) (any, error) {
	if object, ok := append(operands, nil)[0].(Settable); ok && (operator == ".=" || operator == "[]=") {
		return nil, object.Set(See(operands[1]).Value, operands[2])
	}
	if operator == "==" || operator == "!=" || operator == "is" || operator == "is not" {
		// What is not data equals nothing but itself.
		if left, right := See(operands[0]), See(operands[1]); left.Opaque || right.Opaque {
			object, isObject := operands[0].(Object)
			return (isObject && any(object) == operands[1]) == (operator == "==" || operator == "is"), nil
		}
	}
	data, err := DataOf(operands)
	if err != nil {
		return nil, err
	}
	// Bytes that the target gave also equal their text.
	if slices.ContainsFunc(operands, func(v any) bool { _, isObject := v.(Object); return isObject }) && len(data) == 2 {
		for i := range data {
			if text, isText := data[i].(string); isText && value.TypeName(data[1-i]) == "bytes" {
				data[i] = value.Bytes(text)
			}
		}
	}
	if operator == "==" || operator == "!=" {
		data = value.MapChildren(data, textInside).(value.List)
	}
	return expr.Operate(operator, data)
}

// textInside makes text of the bytes inside a collection, where C's strings have lost their objects.
func textInside(v value.Value) value.Value {
	return value.MapChildren(v, func(child value.Value) value.Value { return textInside(value.AsText(child)) })
}
