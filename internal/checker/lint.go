package checker

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// lintBlock reports the mistakes in a block that show without knowing its kind.
func (c *checker) lintBlock(b *block) {
	pairs := b.Value.Pairs
	for i, pair := range pairs {
		keyword, _, spaced := strings.Cut(pair.Key.Text, " ")
		if !spaced || keyword != "invariant" && keyword != "table" {
			continue
		}
		// If only its first line is indented, its fields are parsed as the keys that follow it.
		following := pairs[i+1 : min(i+1+maxFields, len(pairs))]
		headOnly := isLeftOut(pair.Value) && looksLikeCheck(&grammar.Node{Pairs: following})
		if !headOnly && !looksLikeCheck(pair.Value) {
			continue
		}
		at := place{c.file, pair.Key.Span}
		d := diagnostic(codes.UnknownBlock, at, "`%s` is indented under `%s`, so it would not run; start it in the first column",
			pair.Key.Text, b.name)
		if headOnly {
			d.Fix = unindentLineFix(at)
			c.report(d)
			b.cutAt(i)
			break
		}
		c.report(d)
	}
	c.lint(c.file, b.Value)
}

func isLeftOut(node *grammar.Node) bool { return node.Extent().Start == node.Span.End }

func unindentLineFix(key place) *source.Fix {
	indent := source.Span{Start: key.file.Line(key.file.LineAt(key.span.Start)).Start, End: key.span.Start}
	if strings.Trim(key.file.Slice(indent), " ") != "" {
		return nil
	}
	return replaceFix("Start it in the first column", indent, "", true)
}

// cutAt makes the block end before the pair at that index. The parse tree is not changed.
func (b *block) cutAt(pair int) {
	shorter, fields := *b.Block, *b.Value
	fields.Pairs = fields.Pairs[:pair]
	shorter.Value = &fields
	b.Block = &shorter
	switch b.entry.(type) {
	case *grammar.Table:
		b.entry = grammar.TableOf(b.Block)
	case *grammar.Invariant:
		b.entry = &grammar.Invariant{Block: b.Block, Fields: fields.Fields()}
	}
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
	d.Fix = straightQuotesFix(node, false) // The fix is not safe, since the quotes may be meant as part of the text.
	if d.Fix != nil || !strings.ContainsAny(node.Text[len("“"):], "”’") {
		c.report(d) // Prose that merely starts with a quotation is not reported.
	}
}

func straightQuotesFix(node *grammar.Node, safe bool) *source.Fix {
	inner := node.Text[len("“"):]
	if !strings.HasSuffix(inner, "”") && !strings.HasSuffix(inner, "’") {
		return nil
	}
	inner = inner[:len(inner)-len("”")]
	return replaceFix("Use straight quotes", node.Span, value.Source(inner), safe && !strings.ContainsAny(inner, "“”‘\\"))
}
