package native

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
)

// callAsWritten makes the call that `function`, `args` and `arg_types` give.
func (t *trial) callAsWritten() (cfunc.Word, error) {
	function := t.inv.Text("function")
	args, err := arguments(function, t.inv.List("args"), t.inv.List("arg_types"), t.literal)
	if err != nil {
		return cfunc.Word{}, err
	}
	return t.call(function, resultType(function, t.inv.Text("restype")), args...), t.broken
}

func (t *trial) callEq() (string, error) {
	result, err := t.callAsWritten()
	if err != nil {
		return "", err
	}
	if result.Type == cfunc.Void {
		return "", errors.New("a void function has no result to compare; use call_returns")
	}
	message, err := t.equals(t.inv.Text("function")+" returned", result.Value())
	if err != nil && result.Type == cfunc.Int && t.inv.Get("restype") == nil && needsResultType(t.inv.Get("expected")) {
		err = fmt.Errorf("%w; with no restype, the result is read as a C int", err)
	}
	return message, err
}

func (t *trial) callGe() (string, error) {
	if t.inv.Get("src_b64") != nil {
		return t.compressBound()
	}
	result, err := t.callAsWritten()
	if err != nil {
		return "", err
	}
	return atLeast(t.inv.Text("function"), result.Value(), t.inv.Get("expected_min"))
}

func atLeast(function string, actual, bound value.Value) (string, error) {
	if actual == nil {
		actual = int64(0)
	}
	if !reaches(actual, bound) {
		mismatch := differs("", bound, actual, "")
		mismatch.message = fmt.Sprintf("%s returned %s, expected at least %s", function, show(actual), value.Str(bound))
		return "", mismatch
	}
	return fmt.Sprintf("%s returned %s, at least %s", function, show(actual), value.Str(bound)), nil
}

// reaches compares integers exactly, and is false for NaN and for strings.
func reaches(actual, bound value.Value) bool {
	got, _ := value.BigInt(actual)
	if least, _ := value.BigInt(bound); got != nil && least != nil {
		return got.Cmp(least) >= 0
	}
	number, isNumber := value.Float(actual)
	limit, err := value.Coerce("float", bound)
	return isNumber && err == nil && number >= limit.(float64)
}

func (t *trial) callReturns() (string, error) {
	function := t.inv.Text("function")
	isGiven := func(field string) bool { return t.inv.Get(field) != nil }
	var result cfunc.Word
	var err error
	switch {
	case isGiven("src_b64"):
		source := t.inv.Base64("src_b64")
		capacity := t.inv.Int("dst_capacity", int64(roomFor(len(source))))
		result, _ = t.compress(function, source, t.inv.Int("level", defaultLevel), int(capacity))
	case slices.ContainsFunc([]string{"args", "arg_types", "expected_return"}, isGiven):
		if result, err = t.callAsWritten(); err != nil {
			return "", err
		}
	case t.library.Has(function):
		return fmt.Sprintf("the symbol %s exists; it was not called", function), nil
	default:
		return "", errors.New(cfunc.NoSymbol + function)
	}
	switch {
	case !isGiven("expected_return"):
		return function + " returned", nil
	case result.Type == cfunc.Void:
		return "", errors.New("a void function has no return code to compare")
	}
	return t.hasCode(function, result, "expected_return")
}

func (t *trial) versionPrefix() (string, error) {
	function := t.inv.Text("function")
	if function == "" {
		i := slices.IndexFunc(t.versionFunctions, t.library.Has)
		if i < 0 {
			return "", fmt.Errorf("the library has none of %s; name its version function with `function`", strings.Join(t.versionFunctions, ", "))
		}
		function = t.versionFunctions[i]
	}
	prefix := append([]byte(t.inv.Text("expected_prefix")), t.inv.Base64("expected_prefix_b64")...)
	return startsWith(function+" returned", t.version(function), prefix)
}

// version passes a zero, which a function with no parameter ignores and
// OpenSSL_version needs.
func (t *trial) version(function string) value.Value {
	return t.call(function, cfunc.String, cfunc.Integer(0)).Value()
}

func (t *trial) incremental() (string, error) {
	function := t.inv.Text("function")
	initial, err := cfunc.Number(cfunc.Size, t.inv.Get("init_value"))
	if err != nil {
		return "", fmt.Errorf("init_value: %w", err)
	}
	update := func(state cfunc.Word, data []byte) cfunc.Word {
		return t.call(function, resultType(function, ""), cfunc.Integer(state.Int()), t.input(data), cfunc.Integer(len(data)))
	}
	state := initial
	for _, chunk := range t.inv.List("chunks") {
		data, _ := value.DecodeBase64(value.Str(chunk))
		state = update(state, data)
	}
	folded, whole := state.Value(), update(initial, t.inv.Base64("full_data_b64")).Value()
	if !value.Equal(whole, folded) {
		mismatch := differs("", whole, folded, "")
		mismatch.message = fmt.Sprintf("%s gave %s over the chunks, but %s in one call", function, show(folded), show(whole))
		return "", mismatch
	}
	return fmt.Sprintf("%s gave %s both ways", function, show(whole)), nil
}

// restored checks the end of a round trip.
func restored(label string, original, result []byte) error {
	if bytes.Equal(original, result) {
		return nil
	}
	at := 0
	for at < min(len(original), len(result)) && original[at] == result[at] {
		at++
	}
	return fmt.Errorf("%s: %d bytes came back as %d, which first differ at offset %d", label, len(original), len(result), at)
}
