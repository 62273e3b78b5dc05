package checker

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// surprises reports unquoted scalars in e that YAML 1.1 reads differently from what most people expect.
func (c *checker) surprises(e entry) {
	e.node.Resolved().Walk(func(node *grammar.Node) bool {
		c.joinedPairs(e.file, node)
		c.misspeltType(e.file, node)
		if node.Kind != grammar.ScalarNode || node.Style != grammar.PlainStyle || node.Tag() != "" {
			return !isTypedFloat(node)
		}
		if node.Text == "" {
			c.commentedOutValue(e.file, node)
			return true
		}
		advice := cmp.Or(surprise(node.Text), c.foreignLiteral(node.Text))
		if advice != "" {
			found := entry{file: e.file, node: node, value: value.FromNode(node).JSON}
			d := diagnostic(codes.SurprisingScalar, found.place(), "YAML reads `%s` as %s", node.Text, advice)
			d.Fix = quoteFix(found, false)
			c.report(d)
		}
		return true
	})
}

func (c *checker) runsOn(family kinds.Family) bool {
	return c.spec.Library.Backend != nil && c.spec.Library.Backend.Runs&family != 0
}

// foreignLiteral is like surprise, for literals of the library's language such as None, which YAML reads as text.
func (c *checker) foreignLiteral(text string) string {
	switch {
	case text == "undefined" && c.runsOn(kinds.Node), text == "None" && c.runsOn(kinds.Python):
		return "text; write `null`, or put it in quotes for the text"
	case !c.runsOn(kinds.Python):
	case strings.HasPrefix(text, "b'") || strings.HasPrefix(text, `b"`):
		return "text; write bytes with `!ascii`, `!hex` or `!b64`, or put it in quotes for the text"
	case text[0] == '(' && (!strings.Contains(text, ")") || strings.Contains(text, ",") && strings.HasSuffix(text, ")")):
		return "text; write a tuple as `!tuple [1, 2]`, or put it in quotes for the text"
	}
	return ""
}

// commentAfter returns the comment that ends an unquoted value, with the space before it.
func commentAfter(file *source.File, node *grammar.Node) string {
	rest := file.Text[node.Span.End:]
	if node.Style != grammar.PlainStyle || !strings.HasPrefix(strings.TrimLeft(rest, " \t"), "#") {
		return ""
	}
	end := strings.IndexAny(rest, "\r\n")
	if end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimRight(rest, " \t")
}

// commentedOutValue reports `color: #fff`.
func (c *checker) commentedOutValue(file *source.File, node *grammar.Node) {
	comment := commentAfter(file, node)
	word := strings.TrimSpace(comment)
	if len(word) > len("#") && !strings.ContainsAny(word, " \t") {
		end := node.Span.End + len(comment)
		at := place{file, source.Span{Start: end - len(word), End: end}}
		d := diagnostic(codes.SurprisingScalar, at, "YAML reads `%s` as a comment, which leaves the value null; put it in quotes", word)
		d.Fix = replaceFix("Put it in quotes", at.span, value.Source(word), false)
		c.report(d)
	}
}

// joinedPairs reports `{a:1}` and `{a=1}`.
func (c *checker) joinedPairs(file *source.File, node *grammar.Node) {
	for _, pair := range node.Pairs {
		hasColon := pair.Value.Span.End > pair.Key.Span.End
		split := strings.IndexAny(pair.Key.Text, ":=")
		if split > 0 && !hasColon && pair.Key.Style == grammar.PlainStyle {
			meant := strings.TrimSpace(pair.Key.Text[:split]) + ": " + strings.TrimSpace(pair.Key.Text[split+1:])
			d := diagnostic(codes.SurprisingScalar, place{file, pair.Key.Span},
				"YAML reads `%s` as one key with no value; write `%s`", pair.Key.Text, meant)
			d.Fix = replaceFix("Change to `"+meant+"`", pair.Key.Span, meant, false)
			c.report(d)
		}
	}
}

// misspeltType reports a mapping that is nearly a typed value.
func (c *checker) misspeltType(file *source.File, node *grammar.Node) {
	if len(node.Pairs) != 2 || node.Pairs[0].Key.Text != "type" || node.Pairs[1].Key.Text != "value" || !c.runsOn(kinds.Python) {
		return
	}
	name := node.Pairs[0].Value
	if slices.Contains(value.TypeNames, name.Text) {
		return
	}
	d := diagnostic(codes.SurprisingScalar, place{file, name.Span}, "a typed value has no type `%s`, so this is a plain mapping", name.Text)
	if name.Text == "bytes" {
		d.Message += "; write `bytes_b64`, `bytes_hex` or `bytes_ascii`"
		c.report(d)
		return
	}
	if near, ok := c.closest(name.Text, value.TypeNames); ok {
		d = withSuggestion(d, name.Text, near)
		if d.Fix != nil {
			d.Fix.Safe = false // It may be data that only looks typed.
		}
		c.report(d)
	}
}

// isTypedFloat recognises {type: float, value: 1e3}, in which text is converted to a number and so is no surprise.
func isTypedFloat(node *grammar.Node) bool {
	return len(node.Pairs) == 2 && node.Pairs[0].Key.Text == "type" && node.Pairs[0].Value.Text == "float"
}

// surprise explains how YAML reads an unquoted scalar and what to write instead. It returns "" if the reading is the
// expected one.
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
		number, err := strconv.ParseFloat(text, 64)
		if err == nil && strings.Trim(digits, "0123456789.eE+-") == "" && !isDigits(digits) {
			return "text, not a number; write `" + value.Source(number) + "` for the number, or put it in quotes"
		}
	default:
		if strings.Contains(text, ":") {
			return "the base-60 number " + value.Source(meant) + "; put it in quotes for the text"
		}
		if looksLikeVersion(text) {
			return "the number " + value.Source(meant) + "; put it in quotes if it is a version"
		}
		if digits[0] == '0' && isDigits(digits) && len(strings.TrimLeft(digits, "0")) > 0 {
			return "the octal number " + value.Source(meant) + "; write `" + value.Source(meant) +
				"` or drop the leading zero, or put it in quotes for the text"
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
