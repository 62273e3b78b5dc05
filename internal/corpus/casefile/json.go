package casefile

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/value"
)

// bytesType marks {"type": "bytes", "value": TEXT}, whose text is escaped.
const bytesType = "bytes"

// Escape writes bytes as text: UTF-8 stands for itself, `\xNN` for any other
// byte and `\\` for a backslash.
func Escape(data []byte) string {
	var out []byte
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		switch {
		case r == '\\':
			out = append(out, `\\`...)
		case r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\x%02x`, data[0])
		default:
			out = append(out, data[:size]...)
		}
		data = data[size:]
	}
	return string(out)
}

// Unescape undoes Escape.
func Unescape(text string) ([]byte, error) {
	data := []byte{}
	for {
		before, after, found := strings.Cut(text, `\`)
		data = append(data, before...)
		if !found {
			return data, nil
		}
		if rest, ok := strings.CutPrefix(after, `\`); ok {
			data, text = append(data, '\\'), rest
			continue
		}
		if len(after) >= 3 && after[0] == 'x' {
			if b, err := hex.DecodeString(after[1:3]); err == nil {
				data, text = append(data, b...), after[3:]
				continue
			}
		}
		return nil, errors.New(`in bytes, a backslash starts \xNN or \\, which JSON spells "\\xNN" and "\\\\"`)
	}
}

// JSON writes a rich value as a corpus has it: on one line, with a space after
// each comma and colon, and with no character that a reviewer cannot see.
func JSON(v value.Value) string { return string(appendJSON(nil, v, true)) }

// appendJSON writes typed values only if typed: inside a `json` one, nothing
// has a special meaning.
func appendJSON(out []byte, v value.Value, typed bool) []byte {
	switch v := v.(type) {
	case string:
		return appendVisible(out, value.JSON(v))
	case value.Bytes:
		return appendJSON(out, value.Typed(bytesType, Escape(v)), false)
	case value.Tuple:
		return append(appendJSON(append(out, `{"type": "tuple", "value": `...), value.List(v), typed), '}')
	case value.List:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ", "...)
			}
			out = appendJSON(out, item, typed)
		}
		return append(out, ']')
	case *value.Map:
		if name, _, looksTyped := value.AsTyped(v); typed && (looksTyped || name == bytesType) {
			return appendJSON(out, value.Typed("json", v), false)
		}
		out = append(out, '{')
		separator := ""
		for key, item := range v.All() {
			out = appendJSON(append(appendJSON(append(out, separator...), key, false), ": "...), item, typed)
			separator = ", "
		}
		return append(out, '}')
	}
	if plain, ok := value.Encode(v).(*value.Map); ok {
		return appendJSON(out, plain, false)
	}
	return value.AppendJSON(out, v)
}

func appendVisible(out []byte, quoted string) []byte {
	for _, r := range quoted {
		if unicode.IsPrint(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
