package eval

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// This file implements f-strings, and Python's format specifications for text, integers and floats.

func joinText(parts []any) (any, error) {
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(str(part))
		if joined.Len() > maxBytes {
			return nil, errTooLarge
		}
	}
	return joined.String(), nil
}

var formatPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?s:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d{0,6})([,_])?(?:\.(\d{1,4}))?([sdboxXeEfFgG%])?$`)
})

type layout struct {
	fill, align, sign, grouping, kind string
	isAlternate, isZeroed             bool
	width, precision                  int
}

func format(v any, conversion, spec string) (any, error) {
	switch conversion {
	case "s":
		v = str(v)
	case "r":
		v = repr(v)
	case "a":
		return nil, errors.New("this backend has no `!a`")
	}
	if spec == "" {
		return str(v), nil
	}
	parts := formatPattern().FindStringSubmatch(spec)
	if parts == nil {
		return nil, errors.New("this backend has no format " + repr(spec))
	}
	l := layout{parts[1], parts[2], parts[3], parts[7], parts[9], parts[4] != "", parts[5] != "", 0, -1}
	l.width, _ = strconv.Atoi(parts[6])
	if parts[8] != "" {
		l.precision, _ = strconv.Atoi(parts[8])
	}
	written, fits := l.write(number(data(v)))
	if !fits {
		return nil, errors.New("this backend cannot format " + typeName(v) + " as " + repr(spec))
	}
	return written, nil
}

func (l layout) write(v any) (written string, fits bool) {
	if t, isText := textOf(v); isText {
		characters := text{content: str(t.like(t.content))}.characters()
		if l.precision >= 0 {
			characters = characters[:min(l.precision, len(characters))]
		}
		fits = (!t.isBytes || t.isMixed) && l.sign+l.grouping == "" && !l.isAlternate && l.align != "=" && (l.kind == "" || l.kind == "s")
		return l.pad("", strings.Join(characters, ""), "<"), fits
	}
	f, isNumber := value.Float(v)
	n, isInteger := value.BigInt(v)
	base := map[string]int{"": 10, "d": 10, "b": 2, "o": 8, "x": 16, "X": 16}[l.kind]
	prefix, groupSize := strings.TrimPrefix(l.sign, "-"), 3
	if math.Signbit(f) && !math.IsNaN(f) {
		prefix = "-"
	}
	switch {
	case isInteger && base > 0:
		written, fits = strings.TrimPrefix(n.Text(base), "-"), l.precision < 0 && (base == 10 || l.grouping != ",")
		if base != 10 {
			prefix, groupSize = prefix+strings.Repeat("0"+l.kind, btoi(l.isAlternate)), 4
		}
	case isNumber && !l.isAlternate && (base == 0 && l.kind != "s" || l.kind == "" && l.precision < 0):
		written, fits = l.float(math.Abs(f)), true
	}
	if l.kind == strings.ToUpper(l.kind) && l.kind != "" {
		written = strings.ToUpper(written)
	}
	if l.grouping != "" {
		// Python also groups zero padding, which is not implemented, so refuse that.
		written, fits = group(written, l.grouping, groupSize), fits && !l.isZeroed && l.fill != "0"
	}
	if l.isZeroed {
		return l.pad(prefix, written, "="), fits
	}
	return l.pad(prefix, written, ">"), fits
}

func (l layout) float(f float64) string {
	precision, kind := l.precision, strings.ToLower(l.kind)
	if precision < 0 {
		precision = 6
	}
	if kind == "%" {
		l.kind = "f"
		return l.float(f*100) + "%"
	}
	if kind == "" || math.IsInf(f, 0) || math.IsNaN(f) {
		return value.FormatFloat(f)
	}
	if kind != "g" {
		return strconv.FormatFloat(f, kind[0], precision, 64)
	}
	precision = max(precision, 1)
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', precision-1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	exponent = "e" + exponent
	if -4 <= power && power < precision {
		digits, exponent = strconv.FormatFloat(f, 'f', precision-1-power, 64), ""
	}
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + exponent
}

// group inserts mark between groups of the leading digits, counting from the right.
func group(digits, mark string, size int) string {
	end := len(digits)
	if size == 3 {
		end -= len(strings.TrimLeft(digits, "0123456789"))
	}
	for end -= size; end > 0; end -= size {
		digits = digits[:end] + mark + digits[end:]
	}
	return digits
}

func (l layout) pad(prefix, body, defaultAlign string) string {
	fill := cmp.Or(l.fill, strings.Repeat("0", btoi(l.isZeroed)), " ")
	room := max(0, l.width-text{content: prefix + body}.length())
	switch cmp.Or(l.align, defaultAlign) {
	case "<":
		return prefix + body + strings.Repeat(fill, room)
	case "=":
		return prefix + strings.Repeat(fill, room) + body
	case "^":
		return strings.Repeat(fill, room/2) + prefix + body + strings.Repeat(fill, room-room/2)
	}
	return strings.Repeat(fill, room) + prefix + body
}
