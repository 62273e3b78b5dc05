package describe

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// longestDump is how many bytes a hex dump shows.
const longestDump = 256

// Bytes decodes a scalar that is base64 or hex, by its tag or its field.
func Bytes(s *site.Site) string {
	var decode func(string) ([]byte, error)
	tag := s.Node.Tag()
	switch {
	case s.Node.Kind != grammar.ScalarNode:
		return ""
	case tag == "!hex", tag != "!b64" && s.Accepts(kinds.Hex) != nil:
		decode = value.DecodeHex
	case tag == "!b64", s.Accepts(kinds.Base64) != nil:
		decode = value.DecodeBase64
	default:
		return ""
	}
	data, err := decode(s.Node.Text)
	if err != nil {
		return ""
	}

	size := fmt.Sprintf("%d bytes", len(data))
	if len(data) == 1 {
		size = "1 byte"
	}
	switch {
	case len(data) == 0:
		return size
	case isText(data):
		return markdown.Paragraphs(size+" of text:", markdown.Block("text", phrase.Shorten(strconv.Quote(string(data)), longestValue)))
	case len(data) > longestDump:
		size, data = fmt.Sprintf("%s, of which the first %d", size, longestDump), data[:longestDump]
	}
	return markdown.Paragraphs(size+":", markdown.Block("text", hex.Dump(data)))
}

func isText(data []byte) bool {
	return utf8.Valid(data) && !strings.ContainsFunc(string(data), func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}

// Scalar explains how YAML 1.1 reads unquoted text, if that is surprising, as with `no` or `010`. Otherwise it returns "".
func Scalar(node *grammar.Node) string {
	text := node.Text
	if node.Style != grammar.PlainStyle || node.Tag() != "" || text == "" || len(text) > longestValue {
		return ""
	}
	meaning := scalar.Resolve(text)
	if _, isText := meaning.(string); isText {
		return lookalike(text)
	}
	is := value.Source(meaning)
	if is == text {
		return ""
	}
	switch meaning.(type) {
	case bool:
		is = "the boolean " + markdown.Code(is)
	case int64, *big.Int:
		is = "the integer " + markdown.Code(is) + notation(text)
	case float64:
		is = "the float " + markdown.Code(is) + notation(text)
	default:
		is = markdown.Code(is)
	}
	return markdown.Code(text) + " is " + is + ". In quotes it would be text."
}

func notation(number string) string {
	digits := strings.TrimLeft(number, "+-")
	switch {
	case strings.Contains(digits, ":"):
		return ": YAML 1.1 reads colons as base 60"
	case len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "01234567_") == "":
		return ": YAML 1.1 reads a leading zero as octal"
	}
	return ""
}

// lookalike explains text that other languages would take for something else.
func lookalike(text string) string {
	_, notFloat := strconv.ParseFloat(text, 64)
	_, notInteger := strconv.ParseInt(text, 0, 64)
	_, notDate := time.Parse(time.DateOnly, text)
	is := markdown.Code(text) + " is text"
	switch {
	case text == "None", text == "nil", text == "undefined":
		return is + ". For no value, write `null`."
	case notFloat == nil && !scalar.LooksNumeric(strings.TrimLeft(text, "+-")):
		return is + ". The special floats are `.inf`, `-.inf` and `.nan`."
	case notFloat == nil && strings.ContainsAny(text, "eE"):
		return is + ", not a number: in YAML 1.1 an exponent needs a sign and a point before it, as in `1.0e+3`."
	case notFloat == nil, notInteger == nil:
		return is + ": YAML 1.1 does not read this as a number."
	case notDate == nil:
		return is + ": dates are not converted."
	}
	return ""
}
