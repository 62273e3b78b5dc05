package node

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// tagKey is the only key of an object that encodes a value which JSON lacks. Its value is a list of a type and a text;
// see worker/values.js.
const tagKey = "\x00"

// codec is JSON with tagged values. Each result is nested as a JSON string of its own, because the Node call kinds
// compare exactly what JSON.stringify produces.
var codec = worker.Codec{
	Append: func(out []byte, v value.Value) []byte { return value.AppendJSON(out, tag(v), jsonout.Compact) },
	Decode: func(payload []byte) (value.Value, error) {
		v, err := value.ParseJSON(string(payload))
		return readResults(v), err
	},
}

func tag(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Bytes:
		return value.MapOf(tagKey, value.List{"bytes", hex.EncodeToString(v)})
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return value.MapOf(tagKey, value.List{"float", strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "Inf", "Infinity", 1)})
		}
	case value.Tuple:
		return tag(value.List(v))
	}
	return value.MapChildren(v, tag)
}

// readResults turns each {json: TEXT} of a reply into {value}.
func readResults(v value.Value) value.Value {
	seen, _ := v.(*value.Map)
	if !seen.Has("json") {
		return value.MapChildren(v, readResults)
	}
	if result, err := value.ParseJSON(seen.Text("json")); err == nil {
		seen.Set("value", untag(result))
	} else {
		seen.Set("opaque", phrase.Brief(seen.Text("json"))) // It is nested too deeply for a spec.
	}
	return seen
}

func untag(v value.Value) value.Value {
	m, _ := v.(*value.Map)
	tagged := m.List(tagKey)
	if len(tagged) == 2 {
		if decoded, err := value.Coerce(strings.Replace(value.Str(tagged[0]), "bytes", "bytes_hex", 1), tagged[1]); err == nil {
			return decoded
		}
	}
	return value.MapChildren(v, untag)
}
