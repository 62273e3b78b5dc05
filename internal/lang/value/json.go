package value

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
)

// ParseJSON reads one JSON document with no typed values, keeping key order and
// the difference between 1 and 1.0.
func ParseJSON(text string) (Value, error) {
	node, problem := grammar.ParseJSON(&source.File{Name: "JSON", Text: text}, source.Span{End: len(text)})
	if problem != nil {
		return nil, problem
	}
	return DataOf(node), nil
}

// JSON returns v as one line of JSON with no spaces.
func JSON(v Value) string { return string(AppendJSON(nil, v, jsonout.Compact)) }

// AppendJSON appends v as JSON.
func AppendJSON(out []byte, v Value, layout jsonout.Layout) []byte {
	w := jsonout.Writer{Out: out, Layout: layout}
	WriteJSON(&w, v)
	return w.Out
}

// WriteJSON writes v, with what JSON lacks in its plain form.
func WriteJSON(w *jsonout.Writer, v Value) {
	switch v := v.(type) {
	case nil:
		w.Literal("null")
	case bool:
		w.Literal(strconv.FormatBool(v))
	case int64:
		w.Literal(strconv.FormatInt(v, 10))
	case *big.Int:
		w.Literal(v.String())
	case string:
		w.String(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			WriteJSON(w, encode(v))
		} else {
			w.Literal(FormatFloat(v))
		}
	case List:
		w.Open('[')
		for _, item := range v {
			WriteJSON(w, item)
		}
		w.Close(']')
	case *Map:
		w.Open('{')
		for i := range v.Len() {
			w.Key(v.entries[i].Key)
			WriteJSON(w, v.entries[i].Value)
		}
		w.Close('}')
	case Bytes, Tuple:
		WriteJSON(w, encode(v))
	default:
		panic(fmt.Sprintf("value: %T is not a Value", v))
	}
}
