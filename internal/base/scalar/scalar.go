// Package scalar decides what unquoted text means, by the rules of YAML 1.1 as
// PyYAML applies them. Dates stay text.
//
// Results are nil, bool, int64, *big.Int (only beyond int64), float64 or string.
package scalar

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// MaxDigits bounds a number's length, since converting one takes quadratic time.
const MaxDigits = 100_000

// The patterns compile on first use: most specs hold plain decimals only.
var (
	integerPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)$`)
	})
	floatPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?|` +
			`[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	})
)

// IsText reports whether plain text stays a string.
func IsText(text string) bool {
	_, special := resolve(text)
	return !special
}

// Resolve returns the meaning of a plain scalar.
func Resolve(text string) any {
	if v, special := resolve(text); special {
		return v
	}
	return text
}

// ResolveAs returns the meaning of a scalar under a standard tag such as
// "!!int", and whether the text fits that tag.
func ResolveAs(tag, text string) (any, bool) {
	switch tag {
	case "!!str":
		return text, true
	case "!!null":
		return nil, true
	case "!!bool":
		v, ok := Resolve(strings.ToLower(text)).(bool)
		return v, ok
	case "!!int":
		return parseInteger(text)
	case "!!float":
		return parseFloat(text)
	}
	return nil, false
}

// ResolveJSON returns the meaning of a valid JSON number or word.
func ResolveJSON(text string) any {
	if v, special := resolve(text); special {
		return v
	}
	f, _ := strconv.ParseFloat(text, 64)
	return f
}

// LooksNumeric reports whether text starts as a number does.
func LooksNumeric(text string) bool {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		text = text[1:]
	}
	return text != "" && (text[0] == '.' || '0' <= text[0] && text[0] <= '9')
}

func resolve(text string) (v any, special bool) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil, true
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	if !LooksNumeric(text) {
		return nil, false
	}
	whole, fraction, dotted := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	switch {
	case !dotted && isDigits(whole) && (whole[0] != '0' || len(whole) == 1):
		return parseInteger(text)
	case dotted && isDigits(whole) && isDigits(fraction), dotted && floatPattern().MatchString(text):
		return parseFloat(text)
	case !dotted && integerPattern().MatchString(text):
		return parseInteger(text)
	}
	return nil, false
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func parseInteger(text string) (any, bool) {
	if len(text) > MaxDigits {
		return nil, false
	}
	text = strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return n, true
	}
	digits, negative := strings.CutPrefix(text, "-")
	places := strings.Split(digits, ":")
	total, ok := new(big.Int).SetString(places[0], 0)
	if !ok {
		return nil, false
	}
	for _, place := range places[1:] {
		n, err := strconv.ParseInt(place, 10, 64)
		if err != nil {
			return nil, false
		}
		total.Add(total.Mul(total, big.NewInt(60)), big.NewInt(n))
	}
	if negative {
		total.Neg(total)
	}
	if total.IsInt64() {
		return total.Int64(), true
	}
	return total, true
}

func parseFloat(text string) (any, bool) {
	digits, negative := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(text, "_", "")), "-")
	word := strings.TrimPrefix(digits, "+")
	if word == ".inf" || word == ".nan" {
		digits = word[1:]
	}
	total := 0.0
	for place := range strings.SplitSeq(digits, ":") {
		f, err := strconv.ParseFloat(place, 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return nil, false
		}
		total = total*60 + f
	}
	if negative {
		total = math.Copysign(total, -1)
	}
	return total, true
}
