package command

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// longestShownInput is the most standard input that is shown in a command line.
const longestShownInput = 200

// commandLine is the run as it would be typed in a POSIX shell.
func (r *result) commandLine() string {
	var words []string
	if len(r.stdin) > 0 && len(r.stdin) <= longestShownInput {
		words = append(words, "printf", phrase.ShellWord(printfFormat(string(r.stdin))), "|")
	}
	for name, v := range r.env.All() {
		if v != nil {
			words = append(words, phrase.ShellWord(name)+"="+phrase.ShellWord(word(v)))
		}
	}
	words = append(words, phrase.ShellWord(r.name))
	for _, arg := range r.args {
		words = append(words, phrase.ShellWord(arg))
	}
	if len(r.stdin) > longestShownInput {
		words = append(words, fmt.Sprintf(" # with %d bytes of input", len(r.stdin)))
	}
	return strings.Join(words, " ")
}

// printfFormat returns a one-line format that makes printf write exactly text.
func printfFormat(text string) string {
	var format strings.Builder
	for at, size := 0, 0; at < len(text); at += size {
		var r rune
		r, size = utf8.DecodeRuneInString(text[at:])
		switch {
		case r == '%' || r == '\\':
			format.WriteString(strings.Repeat(string(r), 2))
		case r == '\n':
			format.WriteString(`\n`)
		case r == utf8.RuneError || !unicode.IsPrint(r) || r == '-' && at == 0:
			for _, b := range []byte(text[at : at+size]) {
				fmt.Fprintf(&format, `\%03o`, b)
			}
		default:
			format.WriteRune(r)
		}
	}
	return format.String()
}
