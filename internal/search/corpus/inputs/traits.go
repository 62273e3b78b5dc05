package inputs

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Traits says what is special about a shrunk input: for each argument, the
// punctuation and the classes of character or number that shrinking had to
// leave in it. Inputs with the same traits probably show the same thing.
func Traits(args Args) string {
	all := make([]string, len(args))
	for i, arg := range args {
		var traits []string
		walk(arg, func(v value.Value) {
			t, isText := textOf(v)
			for _, r := range t.chars {
				traits = append(traits, classOf(r))
			}
			switch number, _ := value.Float(v); {
			case isText && len(t.chars) == 0:
				traits = append(traits, "empty")
			case math.IsNaN(number) || math.IsInf(number, 0):
				traits = append(traits, "not finite")
			case number < 0:
				traits = append(traits, "negative")
			}
		})
		slices.Sort(traits)
		all[i] = strings.TrimSpace(strings.Join(slices.Compact(traits), " "))
	}
	return strings.Join(all, " | ")
}

func classOf(r rune) string {
	switch {
	case r > unicode.MaxASCII:
		return "non-ASCII"
	case unicode.IsLetter(r), unicode.IsDigit(r):
		return ""
	case unicode.IsSpace(r):
		return "space"
	case unicode.IsControl(r):
		return "control"
	}
	return string(r)
}

// Holds reports whether each text of part can be had by deleting characters
// from its counterpart in whole, so that whole would probably shrink to it.
// Letters and digits stand for each other.
func Holds(whole, part Args) bool {
	return slices.EqualFunc(whole, part, func(a, b value.Value) bool {
		outer, _ := textOf(a)
		inner, _ := textOf(b)
		for _, r := range outer.chars {
			if len(inner.chars) > 0 && classOf(r) == classOf(inner.chars[0]) {
				inner.chars = inner.chars[1:]
			}
		}
		return len(inner.chars) == 0
	})
}
