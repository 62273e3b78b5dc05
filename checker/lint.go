package checker

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/codes"
	"github.com/zsdl-lang/zsdl/internal/value"
)

// lintBlock reports what is wrong with a block's text whatever it means.
func (c *checker) lintBlock(b *block) {
	for _, pair := range b.Value.Pairs {
		keyword, _, spaced := strings.Cut(pair.Key.Text, " ")
		if spaced && (keyword == "invariant" || keyword == "table") && looksLikeCheck(pair.Value) {
			c.reportf(codes.UnknownBlock, place{c.file, pair.Key.Span},
				"`%s` is indented under `%s`, so it would not run; start it in the first column", pair.Key.Text, b.name)
		}
	}
	c.lint(c.file, b.Value)
}

// lint reports duplicate keys and typographic quotes in a node and below it.
func (c *checker) lint(file *source.File, root *grammar.Node) {
	root.Walk(func(node *grammar.Node) bool {
		if len(node.Pairs) > 1 {
			c.duplicateKeys(file, node.Pairs)
		} else if hasSmartQuotes(node) {
			c.reportSmartQuotes(file, node)
		}
		return true
	})
}

func (c *checker) duplicateKeys(file *source.File, pairs []grammar.Pair) {
	seen := make(map[string]*grammar.Node, min(len(pairs), 8))
	for _, pair := range pairs {
		name := value.Key(pair.Key)
		if first, repeated := seen[name]; !repeated {
			seen[name] = pair.Key
		} else if !pair.IsMerge() {
			c.reportDuplicateKey(file, pair.Key, first)
		}
	}
}

func (c *checker) reportDuplicateKey(file *source.File, key, first *grammar.Node) {
	d := diagnostic(codes.DuplicateKey, place{file, key.Span},
		"duplicate key `%s`: this one would silently replace the one on line %d", value.Key(key), file.LineAt(first.Span.Start))
	d.Notes = []source.Note{place{file, first.Span}.note("first given here")}
	c.report(d)
}

func hasSmartQuotes(node *grammar.Node) bool {
	return node.Style == grammar.PlainStyle && node.Kind == grammar.ScalarNode &&
		(strings.HasPrefix(node.Text, "“") || strings.HasPrefix(node.Text, "‘"))
}

const smartQuotesAdvice = `typographic (smart) quotes are part of the text here; to quote it, use " or '`

func (c *checker) reportSmartQuotes(file *source.File, node *grammar.Node) {
	d := diagnostic(codes.SmartQuotes, place{file, node.Span}, smartQuotesAdvice)
	d.Fix = straightQuotesFix(node)
	if d.Fix != nil || !strings.ContainsAny(node.Text[len("“"):], "”’") {
		c.report(d) // Prose may well open with a quotation that ends before it does.
	}
}

func straightQuotesFix(node *grammar.Node) *source.Fix {
	inner := node.Text[len("“"):]
	if !strings.HasSuffix(inner, "”") && !strings.HasSuffix(inner, "’") {
		return nil
	}
	inner = inner[:len(inner)-len("”")]
	return replaceFix("Use straight quotes", node.Span, value.Source(inner), !strings.ContainsAny(inner, "“”‘\\"))
}
