package casefile

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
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

// JSON writes a decoded value as a corpus has it: on one line, with a space after each comma and colon, and with
// invisible characters escaped.
func JSON(v value.Value) string {
	w := jsonout.Writer{Layout: jsonout.Spaced, Escape: func(r rune) bool { return !unicode.IsPrint(r) }}
	value.WriteJSON(&w, plain(v))
	return string(w.Out)
}

// plain is value.Encode, but spells bytes as a corpus does. A value.Plain is spelt already.
func plain(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Plain:
		return v.JSON
	case value.Bytes:
		return value.Typed(bytesType, Escape(v))
	case value.Tuple:
		return value.Typed("tuple", plain(value.List(v)))
	case *value.Map:
		name, _, looksTyped := value.AsTyped(v)
		if looksTyped || name == bytesType {
			return value.Typed("json", v)
		}
	}
	return value.MapChildren(v, plain)
}
