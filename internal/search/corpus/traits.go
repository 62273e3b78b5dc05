package corpus

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// traitsOf says what is special about a shrunk input: for each argument, the
// punctuation and the classes of character or number that shrinking had to
// leave in it. Inputs with the same traits probably show the same thing.
func traitsOf(args generate.Args) string {
	all := make([]string, len(args))
	for i, arg := range args {
		var traits []string
		generate.Walk(generate.Args{arg}, func(v value.Value) {
			data, isText := value.Data(v)
			for _, r := range types.Characters(v) {
				traits = append(traits, classOf(r))
			}
			switch number, _ := value.Float(v); {
			case isText && len(data) == 0:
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

// holds reports whether each text of part can be had by deleting characters
// from its counterpart in whole, so that whole would probably shrink to it.
// Letters and digits stand for each other.
func holds(whole, part generate.Args) bool {
	return slices.EqualFunc(whole, part, func(a, b value.Value) bool {
		inner := types.Characters(b)
		for _, r := range types.Characters(a) {
			if len(inner) > 0 && classOf(r) == classOf(inner[0]) {
				inner = inner[1:]
			}
		}
		return len(inner) == 0
	})
}

// dropEchoes leaves out each disagreement that another shows without some of its keywords.
func dropEchoes(all []*Disagreement) []*Disagreement {
	endsAlike := func(a, b Reply) bool { return a.Other.Kind == b.Other.Kind }
	isEcho := func(d *Disagreement) bool {
		return slices.ContainsFunc(all, func(plain *Disagreement) bool {
			isAlike := plain.Function == d.Function && plain.Kwargs.Len() < d.Kwargs.Len() && traitsOf(plain.Args) == traitsOf(d.Args) &&
				plain.Required.Admits(d.Required, 0) && slices.EqualFunc(plain.Replies, d.Replies, endsAlike)
			for keyword := range plain.Kwargs.All() {
				isAlike = isAlike && d.Kwargs.Has(keyword)
			}
			return isAlike
		})
	}
	return slices.DeleteFunc(slices.Clone(all), isEcho)
}
