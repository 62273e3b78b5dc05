package native

import (
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
)

// Requests and replies are JSON lists, whose values are in the plain form. A
// request starts with one of these operations.
const (
	// [load, paths, constants, version functions] gives [path, ""] or ["", reason].
	loadOperation = "load"
	// [version, function] gives [text].
	versionOperation = "version"
	// [check, kind, fields, sandbox] gives a verdict.
	checkOperation = "check"
	// [ask, function, args, arg_types, restype] gives an answer.
	askOperation = "ask"
)

// message is a request or a reply. An item that is absent, or of another type,
// reads as zero: the target can write to the worker's descriptors.
type message value.List

func encode(items ...value.Value) []byte { return value.AppendJSON(nil, value.List(items)) }

func decode(payload []byte) message {
	v, _ := value.ParseJSON(string(payload))
	items, _ := v.(value.List)
	return message(items)
}

func item[T any](m message, index int) (v T) {
	if index < len(m) {
		v, _ = m[index].(T)
	}
	return v
}

func listOf(texts []string) value.List {
	list := make(value.List, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

const garbled = "the target garbled its process's reply"

func encodeVerdict(v backend.Verdict) []byte {
	var mismatch value.Value
	if m := v.Evidence.Mismatch; m != nil {
		mismatch = value.List{m.Expected, m.Actual, m.Field}
	}
	return encode(v.Passed, v.Message, v.Evidence.Warning, mismatch)
}

func decodeVerdict(m message) backend.Verdict {
	if len(m) != 4 {
		return backend.Verdict{Message: garbled, Evidence: &backend.Evidence{}}
	}
	verdict := backend.Verdict{Passed: item[bool](m, 0), Message: item[string](m, 1), Evidence: &backend.Evidence{Warning: item[string](m, 2)}}
	if parts := item[value.List](m, 3); len(parts) == 3 {
		verdict.Evidence.Mismatch = &backend.Mismatch{Expected: parts[0], Actual: parts[1], Field: value.Str(parts[2])}
	}
	return verdict
}

func encodeAnswer(a backend.Answer) []byte {
	return encode(int64(a.Ending), value.Encode(a.Value), a.Opaque, a.Message)
}

func decodeAnswer(m message) backend.Answer {
	v, err := value.Decode(item[value.Value](m, 1))
	if len(m) != 4 || err != nil {
		return backend.Answer{Ending: backend.Crashed, Message: garbled}
	}
	return backend.Answer{Ending: backend.Ending(item[int64](m, 0)), Value: v, Opaque: item[bool](m, 2), Message: item[string](m, 3)}
}
