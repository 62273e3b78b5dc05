package generate

import (
	"regexp/syntax"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Words are the texts and numbers that a function is likely to care about:
// those of its cases, and the constants in its code. The zero value has none.
type Words struct {
	texts    [][]rune
	tokens   [][]rune
	numbers  []value.Value
	patterns []*syntax.Regexp
	known    map[string]bool
}

// Add takes in every text, key and number in the values.
func (w *Words) Add(values ...value.Value) {
	walk(value.List(values), func(v value.Value) {
		chars := types.Characters(v)
		if len(chars) > 0 && w.isNew("text "+string(chars)) {
			w.texts = append(w.texts, chars)
			for _, token := range tokensOf(chars) {
				if w.isNew("token " + string(token)) {
					w.tokens = append(w.tokens, token)
				}
			}
		} else if _, isNumber := value.Float(v); isNumber && w.isNew(value.Repr(v)) {
			w.numbers = append(w.numbers, v)
		}
	})
}

func (w *Words) isNew(key string) bool {
	if w.known == nil {
		w.known = map[string]bool{}
	}
	isNew := !w.known[key]
	w.known[key] = true
	return isNew
}

// tokensOf cuts text into runs of letters, runs of digits, and single other characters.
func tokensOf(chars []rune) (tokens [][]rune) {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || r == '_' }
	for start, end := 0, 1; end <= len(chars); end++ {
		if end == len(chars) || (!isWord(chars[start]) || !isWord(chars[end])) && (!isDigit(chars[start]) || !isDigit(chars[end])) {
			tokens, start = append(tokens, chars[start:end:end]), end
		}
	}
	return tokens
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// unusual has no zero byte, which a C string or a command line cannot hold. That
// is tried only where a word or an alphabet has it.
var unusual = []rune(" \t\n\r\v\f\x01\x1f\x7f\u0085\u00a0éÉßİıſ\u0301\u200b\u2028\u212a٣²中\ufeff\uffff😀𝒜")

// specialNames are those that every object of some language has.
var specialNames = []string{"__proto__", "constructor", "toString", "length", "hasOwnProperty", "valueOf"}

// specialWords are those that some language, format or file system treats apart.
var specialWords = []string{"null", "None", "undefined",
	"true", "false", "NaN", "Infinity", "-0", "+1", "00", "0x1F", "1e3", "1_0", ".5", "1.", "..", "../", "./", "//", "\r\n", "\n\n", "  ",
	"%", "%20", "%2F", "%s", "$&", "$1", "{0}", `\\`, `\n`, `\u0041`, "&amp;", "&#65;", "--", "e\u0301"}

// pairs open and close, or quote.
var pairs = []string{`""`, "''", "()", "[]", "{}", "<>", "  "}
