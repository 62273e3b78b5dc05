package native

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
)

const (
	// longestKept bounds the bytes that go back to the parent as a value.
	longestKept = 1 << 20
	// longestShown bounds the bytes that a message quotes.
	longestShown = 120
)

// equals compares actual with the invariant's `expected`. subject says where
// actual came from, such as "pow returned".
func (t *trial) equals(subject string, actual value.Value) (string, error) {
	expected, err := value.Decode(t.inv.Get("expected"))
	if err != nil {
		return "", err
	}
	if truth, ok := expected.(bool); ok {
		expected, _ = value.Coerce("int", truth)
	}
	if _, wantsBytes := expected.(value.Bytes); !wantsBytes {
		actual = asText(actual)
	}
	isNull := actual == nil && expected == int64(0)
	if isNull || value.Within(expected, actual, t.inv.Number("tolerance")) {
		return subject + " " + show(actual), nil
	}
	mismatch := differs(subject, expected, actual, "expected")
	if tolerance := t.inv.Number("tolerance"); tolerance > 0 {
		mismatch.message += " within " + value.FormatFloat(tolerance)
	}
	return "", mismatch
}

// hasBytes compares actual with the bytes that a field gives.
func (t *trial) hasBytes(subject string, actual value.Value, field string) (string, error) {
	expected := value.Bytes(t.inv.Base64(field))
	data, isBytes := actual.(value.Bytes)
	if isBytes && bytes.Equal(data, expected) {
		return subject + " " + show(actual), nil
	}
	mismatch := differs(subject, expected, actual, "")
	if isBytes && len(data) <= longestKept {
		mismatch.Field, mismatch.Expected, mismatch.Actual = field, t.inv.Get(field), base64.StdEncoding.EncodeToString(data)
	}
	return "", mismatch
}

func startsWith(subject string, actual value.Value, prefix []byte) (string, error) {
	if data, ok := actual.(value.Bytes); ok && bytes.HasPrefix(data, prefix) {
		return subject + " " + show(actual), nil
	}
	mismatch := differs(subject, asText(value.Bytes(prefix)), asText(actual), "")
	mismatch.message = fmt.Sprintf("%s %s, which does not start with %s", subject, show(actual), show(value.Bytes(prefix)))
	return "", mismatch
}

// hasCode compares a return code with a field that holds a number or the name
// of a constant.
func (t *trial) hasCode(function string, result cfunc.Word, field string) (string, error) {
	expected, actual := t.inv.Get(field), result.Value()
	name, isNamed := expected.(string)
	if isNamed {
		expected = t.constants.Get(name)
	}
	subject := function + " returned"
	if expected != nil && value.Equal(expected, actual) || actual == nil && expected == int64(0) {
		return subject + " " + show(actual), nil
	}
	mismatch := differs(subject, expected, actual, field)
	if isNamed {
		mismatch.message += " (" + name + ")"
	}
	return "", mismatch
}

func differs(subject string, expected, actual value.Value, field string) *mismatchError {
	e := &mismatchError{message: fmt.Sprintf("%s %s, expected %s", subject, show(actual), show(expected))}
	e.Expected, e.Actual, e.Field = value.Encode(expected), show(actual), ""
	if data, _ := cfunc.Data(actual); len(data) <= longestKept {
		e.Actual, e.Field = value.Encode(actual), field
	}
	return e
}

// asText turns a C string into text where it is UTF-8.
func asText(v value.Value) value.Value {
	if data, ok := v.(value.Bytes); ok && utf8.Valid(data) {
		return string(data)
	}
	return v
}

// show prints a value briefly, as C would spell it.
func show(v value.Value) string {
	data, isData := cfunc.Data(v)
	switch {
	case v == nil:
		return "NULL"
	case !isData:
		return value.Repr(v)
	case len(data) > longestShown:
		return fmt.Sprintf("%q… (%d bytes)", data[:longestShown], len(data))
	}
	return fmt.Sprintf("%q", data)
}

// needsResultType reports whether no C int could equal expected.
func needsResultType(expected value.Value) bool {
	n, isNumber := value.Float(expected)
	return !isNumber || n != math.Trunc(n) || n > math.MaxInt32 || n < math.MinInt32
}
