package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// FormatFloat prints f as Python's repr does.
func FormatFloat(f float64) string {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// Str prints v as Python's str does.
func Str(v Value) string {
	if text, ok := v.(string); ok {
		return text
	}
	return Repr(v)
}

// Repr prints v as Python's repr does.
func Repr(v Value) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case float64:
		return FormatFloat(v)
	case string, Bytes:
		return Quoted(v, '\'')
	case List:
		return "[" + join(v, Repr) + "]"
	case Tuple:
		if len(v) == 1 {
			return "(" + Repr(v[0]) + ",)"
		}
		return "(" + join(v, Repr) + ")"
	case *Map:
		return "{" + join(v.entries, func(e Entry) string { return Repr(e.Key) + ": " + Repr(e.Value) }) + "}"
	}
	return fmt.Sprint(v)
}

// Source prints a value of either form as one line of ZSDL that reads back as
// the same value, in a row as well as after a key.
func Source(v Value) string {
	name, content, ok := AsTyped(v)
	if ok && v.(*Map).entries[0].Key == "type" {
		text, isText := content.(string)
		items, isList := content.(List)
		tag, isBytes := strings.CutPrefix(name, "bytes_")
		switch {
		case isBytes && isText:
			return "!" + tag + " " + Source(text)
		case name == "tuple" && isList:
			return "!tuple " + Source(items)
		case name == "float" && (text == "nan" || text == "inf" || text == "-inf"):
			return text[:len(text)-3] + "." + text[len(text)-3:]
		}
	}
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return quoteYAML(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return Source(encode(v))
		}
		// YAML 1.1 reads an exponent as a number only after a decimal point.
		digits, exponent, ok := strings.Cut(FormatFloat(v), "e")
		if ok && !strings.Contains(digits, ".") {
			return digits + ".0e" + exponent
		}
		return FormatFloat(v)
	case Bytes, Tuple:
		return Source(encode(v))
	case List:
		return "[" + join(v, Source) + "]"
	case *Map:
		return "{" + join(v.entries, func(e Entry) string { return sourceKey(e.Key) + ": " + Source(e.Value) }) + "}"
	}
	return fmt.Sprint(v)
}

// Scalar writes text as ZSDL, in quotes only where YAML needs them.
func Scalar(text string) string {
	if FromPlain(text) == text && text != "-" && phrase.Visible(text) == text && !strings.ContainsAny(text, " :#'\"[]{}&*!|>%@`,?\\") {
		return text
	}
	return Source(text)
}

func sourceKey(key string) string {
	isWord := key != "" && !strings.ContainsFunc(key, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') })
	if isWord && FromPlain(key) == key {
		return key
	}
	return quoteYAML(key)
}

func join[T any](items []T, show func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = show(item)
	}
	return strings.Join(parts, ", ")
}

func quoteYAML(text string) string { return quote(text, '"', false) }

// Quoted writes text or bytes as Python does, between the preferred quotes unless the others need no escape.
func Quoted(v Value, preferred rune) string {
	text, isText := v.(string)
	prefix := ""
	if !isText {
		text, prefix = string(v.(Bytes)), "b"
	}
	other := '"' + '\'' - preferred
	if strings.ContainsRune(text, preferred) && !strings.ContainsRune(text, other) {
		preferred = other
	}
	return prefix + quote(text, preferred, !isText)
}

// quote uses only the escapes that Python and YAML share.
func quote(text string, mark rune, isBytes bool) string {
	out := []byte{byte(mark)}
	for text != "" {
		r, size := rune(text[0]), 1
		if !isBytes {
			r, size = jsonout.DecodeRune(text)
		}
		text = text[size:]
		i := strings.IndexRune("\n\r\t\\", r)
		switch {
		case i >= 0:
			out = append(out, '\\', `nrt\`[i])
		case r == mark:
			out = append(out, '\\', byte(r))
		case unicode.IsPrint(r) && (r < utf8.RuneSelf || !isBytes):
			out = utf8.AppendRune(out, r)
		case r <= 0xff:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, byte(mark)))
}
