package introspect

import (
	"regexp"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// word is a token of an expression that may be unfinished. Unlike the lexer of
// internal/lang/expr, this one takes any text, and keeps the file's own offsets.
type word struct {
	// role is Member for a name, and Syntax for punctuation and a line's end.
	role Role
	text string
	span source.Span
}

// The patterns of words. The cursor of an unfinished tree is part of a name.
var wordPatterns = sync.OnceValue(func() map[Role]*regexp.Regexp {
	quoted := func(q string) string {
		return q + q + q + `(?s:.*?)(?:` + q + q + q + `|$)|` + q + `(?:\\\x00*.|[^\n` + q + `])*` + q + `?`
	}
	return map[Role]*regexp.Regexp{
		Comment: regexp.MustCompile(`^#[^\r\n]*`),
		Text:    regexp.MustCompile(`^(?i:[rbuf]{0,2})\x00*(?:` + quoted(`"`) + `|` + quoted(`'`) + `)`),
		Number:  regexp.MustCompile(`^[0-9](?:[eE][-+]|\w|\.[0-9])*`),
		Member:  regexp.MustCompile(`^[\pL\pN\pM_$` + grammar.Cursor + `]+`),
		Syntax:  regexp.MustCompile(`^(?s:=>|[=!<>]=+|.)`),
	}
})

var regexLiteral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/(?:\\.|\[[^\]\n]*\]|[^/\n])+/[a-z]*`) })

func wordsOf(scalar Written) (words []word) {
	text, start := unescaped(scalar)
	for at := 0; at < len(text); {
		if strings.IndexByte(" \t\r\x00", text[at]) >= 0 {
			at++
			continue
		}
		role, length := nextWord(text[at:], words)
		words = append(words, word{role, text[at : at+length], source.Span{Start: start + at, End: start + at + length}})
		at += length
	}
	return words
}

func nextWord(text string, before []word) (Role, int) {
	if last := len(before) - 1; text[0] == '/' && (last < 0 || !endsOperand(before[last])) {
		if literal := regexLiteral().FindString(text); literal != "" {
			return Text, len(literal)
		}
	}
	for _, role := range []Role{Comment, Text, Number, Member} {
		if match := wordPatterns()[role].FindString(text); match != "" {
			return role, len(match)
		}
	}
	return Syntax, len(wordPatterns()[Syntax].FindString(text))
}

func endsOperand(w word) bool {
	return w.role != Syntax && !isOperator(w.text) || w.role == Syntax && strings.Contains(")]}", w.text)
}

// unescaped returns a scalar's text with each character where it is written, and its offset in the file.
// NUL fills the room that an escape takes.
func unescaped(scalar Written) (text string, start int) {
	text, start = scalar.File.Slice(scalar.Node.Span), scalar.Node.Span.Start
	inside := func(quote string) string {
		start++
		return strings.TrimSuffix(text[min(1, len(text)):], quote)
	}
	switch scalar.Node.Style {
	case grammar.LiteralStyle, grammar.FoldedStyle:
		_, body, _ := strings.Cut(text, "\n")
		return body, start + len(text) - len(body)
	case grammar.SingleQuotedStyle:
		text = singleQuoted.Replace(inside("'"))
	case grammar.DoubleQuotedStyle:
		text = doubleQuoted.Replace(inside(`"`))
	default:
		text = strings.ReplaceAll(text, "\n", " ")
	}
	return text, start
}

var (
	singleQuoted = strings.NewReplacer("''", "\x00'", "\n", " ")
	doubleQuoted = strings.NewReplacer(`\\`, "\x00\\", `\"`, "\x00\"", `\n`, "\x00\n", `\t`, "\x00\t", "\n", " ")
)
