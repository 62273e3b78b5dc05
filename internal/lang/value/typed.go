package value

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// TypeNames lists the types of a typed value.
var TypeNames = []string{"str", "int", "float", "bool", "null", "bytes_b64", "bytes_hex", "bytes_ascii", "tuple", "json"}

// Typed returns the plain form {type: name, value: v}.
func Typed(name string, v Value) *Map {
	return &Map{entries: []Entry{{"type", name}, {"value", v}}}
}

// AsTyped takes a typed value apart: a mapping of exactly `type` and `value`,
// with a type from TypeNames.
func AsTyped(v Value) (name string, content Value, ok bool) {
	m, _ := v.(*Map)
	if m.Len() != 2 || !m.Has("value") {
		return "", nil, false
	}
	if m.Has("type") && m.Get("type") == nil {
		return "null", nil, true // YAML reads an unquoted `type: null` as no name at all.
	}
	name = m.Text("type")
	return name, m.Get("value"), slices.Contains(TypeNames, name)
}

// Plain is a value as a spec writes and compiles it: JSON, in which bytes, tuples
// and non-finite floats are spelt {type, value}. It is no Value until it is decoded.
type Plain struct{ JSON Value }

// PlainOf marks JSON as being in the plain form.
func PlainOf(json Value) Plain { return Plain{json} }

// Decode follows Python's rules: every typed value, at any depth, becomes what it stands for.
func (p Plain) Decode() (Value, error) {
	return decode(p.JSON, func(string, Value) bool { return true })
}

// DecodeData is Decode for targets whose data may hold {type, value} mappings
// of its own, as syntax trees on Node do. It decodes only what a tag, .nan or
// .inf compiles to.
func (p Plain) DecodeData() (Value, error) {
	return decode(p.JSON, func(name string, content Value) bool {
		switch content := content.(type) {
		case string:
			return strings.HasPrefix(name, "bytes_") || name == "float" && (content == "nan" || content == "inf" || content == "-inf")
		case List:
			return name == "tuple"
		}
		return false
	})
}

func decode(v Value, counts func(name string, content Value) bool) (_ Value, err error) {
	name, content, ok := AsTyped(v)
	if ok && counts(name, content) {
		if name == "tuple" {
			if content, err = decode(content, counts); err != nil {
				return nil, err
			}
		}
		return Coerce(name, content)
	}
	decoded := MapChildren(v, func(child Value) Value {
		if err == nil {
			child, err = decode(child, counts)
		}
		return child
	})
	if err != nil {
		return nil, err
	}
	return decoded, nil
}

// Coerce converts the content of one typed value as Python's constructor of
// that name would. It does not look inside a tuple.
func Coerce(name string, content Value) (Value, error) {
	text, isText := content.(string)
	switch name {
	case "json":
		return content, nil
	case "null":
		return nil, nil
	case "str":
		return Str(content), nil
	case "bool":
		return Truthy(content), nil
	case "int":
		if n, ok := toInteger(content); ok {
			return n, nil
		}
	case "float":
		if f, ok := toFloat(content); ok {
			return f, nil
		}
	case "tuple":
		if items, ok := content.(List); ok {
			return Tuple(items), nil
		}
	default:
		if isText {
			return decodeBytes(name, text)
		}
	}
	return nil, fmt.Errorf("%s cannot be read as %s", Repr(content), name)
}

// Encode returns a plain form that Decode reads back as v.
func Encode(v Value) Plain { return Plain{encode(v)} }

func encode(v Value) Value {
	switch v := v.(type) {
	case Bytes:
		if !slices.ContainsFunc(v, func(b byte) bool { return b < ' ' || b > '~' }) {
			return Typed("bytes_ascii", string(v))
		}
		return Typed("bytes_hex", hex.EncodeToString(v))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return Typed("float", FormatFloat(v))
		}
	case Tuple:
		return Typed("tuple", encode(List(v)))
	case *Map:
		if _, _, looksTyped := AsTyped(v); looksTyped {
			return Typed("json", v)
		}
	}
	return MapChildren(v, encode)
}

// Truthy is Python's bool(v).
func Truthy(v Value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case string:
		return v != ""
	case List:
		return len(v) > 0
	case Tuple:
		return len(v) > 0
	case Bytes:
		return len(v) > 0
	case *Map:
		return v.Len() > 0
	}
	f, _ := Float(v)
	return f != 0
}

// DecodeBase64 accepts white space, any amount of padding and stray trailing
// bits, all of which real specs have.
func DecodeBase64(text string) ([]byte, error) {
	text = strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")
	data, err := base64.RawStdEncoding.DecodeString(text)
	if err == nil {
		return data, nil
	}
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	rest := strings.TrimLeft(text, alphabet)
	if rest != "" {
		return nil, fmt.Errorf("not base64: %q cannot stand there", []rune(rest)[0])
	}
	return nil, errors.New("not base64: it has one character too many, or is cut short")
}

// DecodeHex accepts white space between bytes, as Python's bytes.fromhex does.
func DecodeHex(text string) ([]byte, error) {
	text = strings.Join(strings.Fields(text), "")
	rest := strings.TrimLeft(text, "0123456789abcdefABCDEF")
	if rest != "" {
		return nil, fmt.Errorf("not hex: %q is not a hex digit", []rune(rest)[0])
	}
	if len(text)%2 != 0 {
		return nil, errors.New("not hex: it has an odd number of digits")
	}
	return hex.DecodeString(text)
}

func decodeBytes(name, text string) (Value, error) {
	var data []byte
	var err error
	switch name {
	case "bytes_b64":
		data, err = DecodeBase64(text)
	case "bytes_hex":
		data, err = DecodeHex(text)
	default:
		data = []byte(text)
		i := strings.IndexFunc(text, func(r rune) bool { return r > 0x7f })
		if i >= 0 {
			err = fmt.Errorf("not ASCII: it holds %q; write these bytes with !hex or !b64", []rune(text[i:])[0])
		}
	}
	return Bytes(data), err
}

func toInteger(v Value) (Value, bool) {
	if text, ok := v.(string); ok {
		n, ok := new(big.Int).SetString(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 10)
		if !ok {
			return nil, false
		}
		return Integer(n), true
	}
	if _, ok := BigInt(v); ok {
		return v, true
	}
	f, ok := toFloat(v)
	if !ok || math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, false
	}
	n, _ := big.NewFloat(f).Int(nil)
	return Integer(n), true
}

func toFloat(v Value) (float64, bool) {
	switch v := v.(type) {
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	case string:
		f, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(v), "_", ""), 64)
		return f, err == nil || errors.Is(err, strconv.ErrRange)
	case *Map:
		name, content, ok := AsTyped(v)
		if ok && name == "float" {
			return toFloat(content)
		}
	}
	return Float(v)
}

// DataOrJSON is like DecodeData, but returns the JSON as it is if that fails. It lets two spellings of the same bytes
// compare equal.
func (p Plain) DataOrJSON() Value {
	if v, err := p.DecodeData(); err == nil {
		return v
	}
	return p.JSON
}
