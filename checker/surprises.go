package checker

import (
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/codes"
	"github.com/zsdl-lang/zsdl/internal/scalar"
	"github.com/zsdl-lang/zsdl/internal/value"
)

// surprises reports the unquoted scalars in e that YAML 1.1 reads otherwise
// than most people do.
func (c *checker) surprises(e entry) {
	e.node.Resolved().Walk(func(node *grammar.Node) bool {
		if node.Kind != grammar.ScalarNode || node.Style != grammar.PlainStyle || node.Tag() != "" {
			return !isTypedFloat(node)
		}
		if advice := surprise(node.Text); advice != "" {
			found := entry{file: e.file, node: node, value: value.FromNode(node)}
			d := diagnostic(codes.SurprisingScalar, found.place(), "YAML reads `%s` as %s", node.Text, advice)
			d.Fix = quoteFix(found, false)
			c.report(d)
		}
		return true
	})
}

// isTypedFloat picks out {type: float, value: 1e3}, whose text is coerced.
func isTypedFloat(node *grammar.Node) bool {
	return len(node.Pairs) == 2 && node.Pairs[0].Key.Text == "type" && node.Pairs[0].Value.Text == "float"
}

// surprise says what plain text means and what to write, or returns "".
func surprise(text string) string {
	switch text {
	case "yes", "Yes", "YES", "on", "On", "ON":
		return "true; write `true`, or put it in quotes for the text"
	case "no", "No", "NO", "off", "Off", "OFF":
		return "false; write `false`, or put it in quotes for the text"
	}
	if len(text) < 3 || !scalar.LooksNumeric(text) {
		return ""
	}
	digits := strings.TrimLeft(text, "+-")
	switch meant := value.FromPlain(text); meant := meant.(type) {
	case string:
		if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(digits, "0123456789.eE+-") == "" && !isDigits(digits) {
			return "text, not a number; write `" + value.Source(number) + "` for the number, or put it in quotes"
		}
	case float64:
		if strings.Contains(text, ":") {
			return "the base-60 number " + value.Source(meant) + "; put it in quotes for the text"
		}
		if looksLikeVersion(text) {
			return "the number " + value.Source(meant) + "; put it in quotes if it is a version"
		}
	default:
		if strings.Contains(text, ":") {
			return "the base-60 number " + value.Source(meant) + "; put it in quotes for the text"
		}
		if digits[0] == '0' && isDigits(digits) && len(strings.TrimLeft(digits, "0")) > 0 {
			return "the octal number " + value.Source(meant) + "; write `" + value.Source(meant) + "` or drop the leading zero, or put it in quotes for the text"
		}
	}
	return ""
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// looksLikeVersion picks out 1.10 and 3.20, and leaves prices such as 2.50 alone.
func looksLikeVersion(text string) bool {
	major, minor, _ := strings.Cut(text, ".")
	return len(major) == 1 && major != "0" && (minor == "10" || minor == "20")
}
