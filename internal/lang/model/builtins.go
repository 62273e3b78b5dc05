package model

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Universe returns Starlark's own functions, and those that models add.
var Universe = sync.OnceValue(func() starlark.StringDict {
	all := maps.Clone(starlark.Universe)
	all["sum"], all["divmod"], all["pow"] = starlark.NewBuiltin("sum", sum),
		starlark.NewBuiltin("divmod", divmod), starlark.NewBuiltin("pow", pow)
	return all
})

func sum(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (total starlark.Value, err error) {
	var items starlark.Iterable
	total = starlark.MakeInt(0)
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 1, &items, &total); err != nil {
		return nil, err
	}
	for item := range starlark.Elements(items) {
		if !IsNumber(item) {
			return nil, fmt.Errorf("sum: got %s, want a number", item.Type())
		}
		if total, err = starlark.Binary(syntax.PLUS, total, item); err != nil {
			return nil, err
		}
	}
	return total, nil
}

// IsNumber reports whether a value is an integer or a float.
func IsNumber(v starlark.Value) bool { return v.Type() == "int" || v.Type() == "float" }

func divmod(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x, y starlark.Value
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 2, &x, &y); err != nil {
		return nil, err
	}
	quotient, err := starlark.Binary(syntax.SLASHSLASH, x, y)
	if err != nil {
		return nil, err
	}
	remainder, err := starlark.Binary(syntax.PERCENT, x, y)
	return starlark.Tuple{quotient, remainder}, err
}

func pow(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x starlark.Int
	var n int32
	err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 2, &x, &n)
	switch {
	case err != nil:
		return nil, err
	case n < 0:
		return nil, errors.New("pow: the exponent is negative")
	case product(int64(max(x.BigInt().BitLen()-1, 0)), int64(n)) > maxIntBits/2:
		return nil, errIntLength
	}
	return starlark.MakeBigInt(new(big.Int).Exp(x.BigInt(), big.NewInt(int64(n)), nil)), nil
}

// inRange is `n in r`. Starlark's own finds no integer of more than 32 bits in any range.
func inRange(n starlark.Int, r starlark.Indexable) bool {
	if r.Len() <= 0 {
		return false
	}
	offset, step := n.Sub(r.Index(0).(starlark.Int)), starlark.MakeInt(1)
	if r.Len() > 1 {
		step = r.Index(1).(starlark.Int).Sub(r.Index(0).(starlark.Int))
	}
	index, fits := offset.Div(step).Int64()
	return offset.Mod(step).Sign() == 0 && fits && index >= 0 && index < int64(r.Len())
}

// Starlark gives bytes one method. These others work as a string's do, on the same bytes.
var (
	bytewiseMethods = []string{"count", "endswith", "find", "index", "join", "partition", "removeprefix", "removesuffix",
		"replace", "rfind", "rindex", "rpartition", "rsplit", "split", "startswith"}
	// asciiMethods know only ASCII's letters and spaces, as in Python.
	asciiMethods = []string{"isalnum", "isalpha", "isdigit", "isspace", "lower", "upper", "lstrip", "rstrip", "strip"}
	addedMethods = []string{"hex", "decode", "encode"}
)

// IsBytewise reports whether a method of bytes is the string method of that name.
func IsBytewise(name string) bool { return slices.Contains(bytewiseMethods, name) }

// Method returns a method of a value, among Starlark's and those that models add, or nil.
func Method(receiver starlark.Value, name string) *starlark.Builtin {
	switch receiver.(type) {
	case starlark.Bytes:
		if IsBytewise(name) || slices.Contains(asciiMethods, name) || name == "hex" || name == "decode" {
			return starlark.NewBuiltin(name, addedMethod).BindReceiver(receiver)
		}
	case starlark.String:
		if name == "encode" {
			return starlark.NewBuiltin(name, addedMethod).BindReceiver(receiver)
		}
	}
	if object, ok := receiver.(starlark.HasAttrs); ok {
		method, _ := object.Attr(name)
		builtin, _ := method.(*starlark.Builtin)
		return builtin
	}
	return nil
}

func addedMethod(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	data, _ := b.Receiver().(starlark.Bytes)
	if !slices.Contains(addedMethods, b.Name()) {
		return bytesMethod(thread, data, b.Name(), args, kwargs)
	}
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 0); err != nil {
		return nil, err
	}
	switch {
	case b.Name() == "encode":
		return starlark.Bytes(b.Receiver().(starlark.String)), nil
	case b.Name() == "hex":
		return starlark.String(hex.EncodeToString([]byte(data))), nil
	case !utf8.ValidString(string(data)):
		return nil, errors.New("decode: the bytes are not UTF-8; `bytes(str(data)) == data` tests that")
	}
	return starlark.String(data), nil
}

// bytesMethod calls a string's method. Where that would read characters, each
// byte above ASCII stands in the private use area, which has no letters or spaces.
func bytesMethod(thread *starlark.Thread, data starlark.Bytes, name string, args starlark.Tuple,
	kwargs []starlark.Tuple) (starlark.Value, error) {
	const privateUse = 0xe000
	widens := !IsBytewise(name) || name != "join" && (len(args) == 0 || args[0] == starlark.None || args[0] == starlark.Bytes("")) &&
		slices.Contains([]string{"split", "rsplit", "replace", "count"}, name) && (name != "count" || len(args) == 1)
	var wrong error
	converted := MapTexts(append(starlark.Tuple{data}, args...), func(v starlark.Value) starlark.Value {
		data, ok := v.(starlark.Bytes)
		if !ok {
			wrong = fmt.Errorf("%s: got string, want bytes, as in b%s", name, v)
		} else if widens {
			var wide strings.Builder
			for _, b := range []byte(data) {
				wide.WriteRune(rune(b) + privateUse*rune(b/utf8.RuneSelf))
			}
			return starlark.String(wide.String())
		}
		return starlark.String(data)
	}).(starlark.Tuple)
	if wrong != nil {
		return nil, wrong
	}
	result, err := Method(converted[0], name).CallInternal(thread, converted[1:], kwargs)
	return MapTexts(result, func(v starlark.Value) starlark.Value {
		text := string(v.(starlark.String))
		if !widens {
			return starlark.Bytes(text)
		}
		var narrow []byte
		for _, r := range text {
			narrow = append(narrow, byte(r))
		}
		return starlark.Bytes(narrow)
	}), err
}

// MapTexts converts the strings and bytes among the arguments or in the result of a method.
func MapTexts(v starlark.Value, convert func(starlark.Value) starlark.Value) starlark.Value {
	var walk func(v starlark.Value, depth int) starlark.Value
	walk = func(v starlark.Value, depth int) starlark.Value {
		switch {
		case v == nil:
		case v.Type() == "string" || v.Type() == "bytes":
			return convert(v)
		case (v.Type() == "tuple" || v.Type() == "list") && depth < 2:
			var items starlark.Tuple
			for item := range starlark.Elements(v.(starlark.Iterable)) {
				items = append(items, walk(item, depth+1))
			}
			if v.Type() == "list" {
				return starlark.NewList(items)
			}
			return items
		}
		return v
	}
	return walk(v, 0)
}
