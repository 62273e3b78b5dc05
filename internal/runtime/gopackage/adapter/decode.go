package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	bigIntType = reflect.TypeFor[big.Int]()
	readerType = reflect.TypeFor[*bytes.Reader]()

	// surrogates matches an escaped backslash, a pair of surrogates, or in its group a lone one.
	surrogates  = regexp.MustCompile(`(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f])`)
	byteEscapes = regexp.MustCompile(`\\\\|\\x[0-9a-fA-F]{2}`)
)

// parse reads a request's params. Each value is nil, a bool, a *big.Int, a float64, a string,
// a []byte, a []any, a map[string]any, or for a handle a reflect.Value.
func (s *server) parse(params json.RawMessage) ([]any, error) {
	for _, match := range surrogates.FindAllSubmatch(params, -1) {
		if match[1] != nil {
			return nil, errors.New("a Go string cannot hold a lone surrogate")
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(params))
	decoder.UseNumber()
	var args []any
	if err := decoder.Decode(&args); err != nil {
		return nil, err
	}
	return s.decode(args, true).([]any), nil
}

// decode decodes typed values in place. readsTyped is false inside {"type": "json"}.
func (s *server) decode(v any, readsTyped bool) any {
	switch v := v.(type) {
	case json.Number:
		if n, isInteger := new(big.Int).SetString(string(v), 10); isInteger {
			return n
		}
		f, _ := v.Float64()
		return f
	case []any:
		for i := range v {
			v[i] = s.decode(v[i], readsTyped)
		}
	case map[string]any:
		if readsTyped && looksTyped(v) {
			return s.decodeTyped(v["type"], v["value"])
		}
		for key := range v {
			v[key] = s.decode(v[key], readsTyped)
		}
	}
	return v
}

func (s *server) decodeTyped(kind, content any) any {
	text := fmt.Sprint(content)
	switch kind {
	case "object":
		id, _ := strconv.Atoi(text)
		return s.objects[id]
	case "float":
		f, _ := strconv.ParseFloat(text, 64)
		return f
	case "bytes":
		return append([]byte{}, byteEscapes.ReplaceAllStringFunc(text, func(escape string) string {
			unescaped, _ := strconv.Unquote(`"` + escape + `"`)
			return unescaped
		})...)
	}
	return s.decode(content, kind == "tuple")
}

// looksTyped reports whether the protocol reads a mapping as something else.
func looksTyped(m map[string]any) bool {
	if _, hasValue := m["value"]; !hasValue {
		return false
	}
	kind, hasKind := m["type"]
	class, _ := m["class"].(string)
	switch kind {
	case "object":
		return len(m) == 3 && class != ""
	case nil, "str", "int", "float", "bool", "null", "bytes", "bytes_b64", "bytes_hex", "bytes_ascii", "tuple", "json":
		return len(m) == 2 && hasKind
	}
	return false
}

// convert returns an argument as a value of type t, or says that t cannot hold it.
func convert(arg any, t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	object, isObject := arg.(reflect.Value)
	switch {
	case isObject && object.Type().AssignableTo(t):
		v.Set(object)
	case isObject && pointee(object.Type()).AssignableTo(t):
		v.Set(object.Elem())
	case isObject:
		return v, cannotHold(t, arg)
	case arg == nil && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface):
	case t.Kind() == reflect.Pointer:
		target, err := convert(arg, t.Elem())
		if err != nil {
			return v, err
		}
		v.Set(target.Addr())
	case t.Kind() == reflect.Interface:
		return v, setInterface(v, arg)
	default:
		return v, set(v, arg)
	}
	return v, nil
}

func setInterface(v reflect.Value, arg any) error {
	if v.NumMethod() == 0 {
		v.Set(reflect.ValueOf(natural(arg)))
		return nil
	}
	data, isData := arg.([]byte)
	if text, isText := arg.(string); isText {
		data, isData = []byte(text), true
	}
	if !isData || !readerType.Implements(v.Type()) {
		return cannotHold(v.Type(), arg)
	}
	v.Set(reflect.ValueOf(bytes.NewReader(data)))
	return nil
}

// natural returns what a Go programmer would pass as an `any`.
func natural(arg any) any {
	switch arg := arg.(type) {
	case *big.Int:
		if arg.IsInt64() && int64(int(arg.Int64())) == arg.Int64() {
			return int(arg.Int64())
		}
	case reflect.Value:
		return arg.Interface()
	case []any:
		for i := range arg {
			arg[i] = natural(arg[i])
		}
	case map[string]any:
		for key := range arg {
			arg[key] = natural(arg[key])
		}
	}
	return arg
}

func set(v reflect.Value, arg any) error {
	fits := false
	switch arg := arg.(type) {
	case bool:
		fits = v.Kind() == reflect.Bool
		if fits {
			v.SetBool(arg)
		}
	case *big.Int:
		fits = setInteger(v, arg)
	case float64:
		fits = v.CanFloat() && (math.IsInf(arg, 0) || !v.OverflowFloat(arg))
		if fits {
			v.SetFloat(arg)
		}
	case string:
		fits = setText(v, arg)
	case []byte:
		fits = setBytes(v, arg)
	case []any:
		return setItems(v, arg)
	case map[string]any:
		return setEntries(v, arg)
	}
	if !fits {
		return cannotHold(v.Type(), arg)
	}
	return nil
}

func setInteger(v reflect.Value, n *big.Int) bool {
	f, accuracy := n.Float64()
	switch {
	case v.Type() == bigIntType:
		v.Set(reflect.ValueOf(n).Elem())
	case v.CanInt() && n.IsInt64() && !v.OverflowInt(n.Int64()):
		v.SetInt(n.Int64())
	case v.CanUint() && n.IsUint64() && !v.OverflowUint(n.Uint64()):
		v.SetUint(n.Uint64())
	case v.CanFloat() && accuracy == big.Exact && !v.OverflowFloat(f):
		v.SetFloat(f)
	default:
		return false
	}
	return true
}

// setText stores a string. A one-character string is also accepted for a rune.
func setText(v reflect.Value, text string) bool {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Int32 && utf8.RuneCountInString(text) == 1:
		v.SetInt(int64([]rune(text)[0]))
	default:
		return false
	}
	return true
}

func isBytes(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem() == reflect.TypeFor[byte]()
}

func setBytes(v reflect.Value, data []byte) bool {
	switch {
	case !isBytes(v.Type()):
		return false
	case v.Kind() == reflect.Slice:
		v.SetBytes(data)
		return true
	}
	reflect.Copy(v, reflect.ValueOf(data))
	return v.Len() == len(data)
}

func setItems(v reflect.Value, items []any) error {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	} else if v.Kind() != reflect.Array || v.Len() != len(items) {
		return cannotHold(v.Type(), items)
	}
	for i, item := range items {
		converted, err := convert(item, v.Type().Elem())
		if err != nil {
			return fmt.Errorf("at index %d, %w", i, err)
		}
		v.Index(i).Set(converted)
	}
	return nil
}

func setEntries(v reflect.Value, entries map[string]any) error {
	put := putField
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
		put = putEntry
	} else if v.Kind() != reflect.Struct || !isOpen(v.Type()) {
		return cannotHold(v.Type(), entries)
	}
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys) // The same input gets the same message.
	for _, key := range keys {
		if err := put(v, key, entries[key]); err != nil {
			return fmt.Errorf("at the key %q, %w", key, err)
		}
	}
	return nil
}

func putEntry(m reflect.Value, key string, item any) error {
	k, err := convert(key, m.Type().Key())
	// The protocol's keys are text, so an integer comes as its digits.
	n, isInteger := new(big.Int).SetString(key, 10)
	if isInteger && (k.CanInt() || k.CanUint()) {
		k, err = convert(n, m.Type().Key())
	}
	if err != nil {
		return err
	}
	converted, err := convert(item, m.Type().Elem())
	if err == nil {
		m.SetMapIndex(k, converted)
	}
	return err
}

func putField(record reflect.Value, key string, item any) error {
	field, has := fieldCalled(record.Type(), key)
	if !has {
		return fmt.Errorf("%s has no such field", typeName(record.Type()))
	}
	converted, err := convert(item, field.Type)
	if err != nil {
		return err
	}
	return setField(record, field, converted)
}

func setField(record reflect.Value, field reflect.StructField, v reflect.Value) error {
	place, err := record.FieldByIndexErr(field.Index)
	if err == nil {
		place.Set(v)
	}
	return err
}

func cannotHold(t reflect.Type, arg any) error {
	var what string
	switch arg := arg.(type) {
	case nil:
		what = "null"
	case string:
		what = fmt.Sprintf("the text %.40q", arg)
	case float64:
		what = "the float " + formatFloat(arg, 64)
	case []byte:
		what = fmt.Sprintf("bytes of length %d", len(arg))
	case []any:
		what = fmt.Sprintf("a list of length %d", len(arg))
	case map[string]any:
		what = "a mapping"
	case reflect.Value:
		what = "a " + strings.TrimPrefix(typeName(arg.Type()), "*")
	default:
		what = fmt.Sprint(arg)
	}
	return fmt.Errorf("%s cannot hold %s", typeName(t), what)
}
