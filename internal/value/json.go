package value

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// ParseJSON reads one JSON document into the plain form, keeping key order and
// the difference between 1 and 1.0.
func ParseJSON(text string) (Value, error) {
	node, problem := grammar.ParseJSON(&source.File{Name: "JSON", Text: text}, source.Span{End: len(text)})
	if problem != nil {
		return nil, problem
	}
	return FromNode(node), nil
}

// JSON returns v as one line of JSON with no spaces.
func JSON(v Value) string { return string(AppendJSON(nil, v)) }

// AppendJSON appends v as one line of JSON with no spaces. Rich values are
// written in their plain form.
func AppendJSON(out []byte, v Value) []byte { return appendJSON(out, v, -1) }

// AppendIndentedJSON appends v with two-space indentation, as if it stood
// depth levels deep.
func AppendIndentedJSON(out []byte, v Value, depth int) []byte { return appendJSON(out, v, depth) }

func appendJSON(out []byte, v Value, depth int) []byte {
	inner := depth
	if depth >= 0 {
		inner++
	}
	switch v := v.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, v)
	case int64:
		return strconv.AppendInt(out, v, 10)
	case *big.Int:
		return v.Append(out, 10)
	case string:
		return AppendJSONString(out, v)
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return append(out, FormatFloat(v)...)
		}
	case List:
		out = append(out, '[')
		for i, item := range v {
			out = appendJSON(appendSeparator(out, i, inner), item, inner)
		}
		return appendCloser(out, ']', len(v), depth)
	case *Map:
		out = append(out, '{')
		for i := range v.Len() {
			out = append(AppendJSONString(appendSeparator(out, i, inner), v.entries[i].Key), ':')
			if depth >= 0 {
				out = append(out, ' ')
			}
			out = appendJSON(out, v.entries[i].Value, inner)
		}
		return appendCloser(out, '}', v.Len(), depth)
	case Bytes, Tuple:
	default:
		panic(fmt.Sprintf("value: %T is not a Value", v))
	}
	return appendJSON(out, Encode(v), depth)
}

func appendSeparator(out []byte, index, depth int) []byte {
	if index > 0 {
		out = append(out, ',')
	}
	if depth >= 0 {
		out = append(out, '\n')
		for range depth {
			out = append(out, "  "...)
		}
	}
	return out
}

func appendCloser(out []byte, closer byte, items, depth int) []byte {
	if items > 0 {
		out = appendSeparator(out, 0, depth)
	}
	return append(out, closer)
}

// AppendJSONString appends text in quotes, with UTF-8 left unescaped.
func AppendJSONString(out []byte, text string) []byte {
	out = append(out, '"')
	copied := 0
	for i := 0; i < len(text); {
		c := text[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := decodeRune(text[i:])
		if size > 1 && !utf16.IsSurrogate(r) {
			i += size
			continue
		}
		out = append(out, text[copied:i]...)
		if short := strings.IndexByte("\"\\\n\r\t\b\f", c); short >= 0 {
			out = append(out, '\\', `"\nrtbf`[short])
		} else {
			out = fmt.Appendf(out, `\u%04x`, r)
		}
		i += size
		copied = i
	}
	return append(append(out, text[copied:]...), '"')
}
