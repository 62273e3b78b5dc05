package wrong

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// The Python and Node workers apply the same rules and limits themselves. They have to, because they change live
// objects, such as a named tuple or an iterator, that never reach Go as data.
const (
	mostParts = 12
	mostKeys  = 6
	maxDepth  = 3
)

// Variant is an answer with one part changed.
type Variant struct {
	Part  string
	Value value.Value
}

// Variants returns the ways in which an answer can be a little off.
func Variants(answer value.Value) []Variant {
	all := variants(answer, 0)
	return all[:min(len(all), mostParts)]
}

func variants(v value.Value, depth int) (all []Variant) {
	inside := func(step string, item value.Value, with func(value.Value) value.Value) {
		if depth < maxDepth {
			for _, inner := range variants(item, depth+1) {
				all = append(all, Variant{step + inner.Part, with(inner.Value)})
			}
		}
	}
	switch v := v.(type) {
	case bool:
		return []Variant{{"", !v}}
	case int64, *big.Int:
		n, _ := value.BigInt(v)
		return []Variant{{"", value.Integer(new(big.Int).Add(n, big.NewInt(1)))}}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return []Variant{{"", 0.0}}
		}
		return []Variant{{"", v + max(1, math.Abs(v))/8}}
	case string:
		return textVariants(v, func(text string) value.Value { return text })
	case value.Bytes:
		return textVariants(string(v), func(text string) value.Value { return value.Bytes(text) })
	case value.List:
		if len(v) == 0 {
			return []Variant{{":length", value.List{int64(0)}}}
		}
		all = append(all, Variant{":length", v[:len(v)-1]})
		for i, index := range slices.Compact([]int{0, len(v) - 1}) {
			inside([]string{"[0]", "[-1]"}[i], v[index], func(item value.Value) value.Value {
				return slices.Replace(slices.Clone(v), index, index+1, item)
			})
		}
	case *value.Map:
		keys := 0
		for key, item := range v.All() {
			keys++
			if keys > mostKeys {
				break
			}
			inside("."+key, item, func(item value.Value) value.Value {
				changed := v.Clone()
				changed.Set(key, item)
				return changed
			})
		}
	}
	return all
}

// textVariants changes the first and the last character that is no white space, which checks often trim.
func textVariants(text string, as func(string) value.Value) []Variant {
	const space = " \t\r\n"
	start, end := len(text)-len(strings.TrimLeft(text, space)), len(strings.TrimRight(text, space))
	if end == 0 {
		return []Variant{{":end", as(text + "x")}}
	}
	other := func(old byte) string {
		if old == '1' {
			return "2"
		}
		return "1"
	}
	_, first := utf8.DecodeRuneInString(text[start:])
	_, last := utf8.DecodeLastRuneInString(text[:end])
	return []Variant{
		{":start", as(text[:start] + other(text[start]) + text[start+first:])},
		{":end", as(text[:end-last] + other(text[end-1]) + text[end:])},
	}
}

// Describe names a part of an answer in words.
func Describe(part string) string {
	place := func(path string) string {
		if path == "" {
			return "its answer"
		}
		return "answer" + path
	}
	for _, aspect := range []string{"length", "start", "end"} {
		if path, found := strings.CutSuffix(part, ":"+aspect); found {
			return "the " + aspect + " of " + place(path)
		}
	}
	return place(part)
}
