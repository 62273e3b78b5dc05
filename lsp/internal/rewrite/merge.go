package rewrite

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	guard "github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// longestEntry is the widest that a mapping is written on one line.
const longestEntry = 100

// Merge returns the edits that give a spec's sections these entries, and leave their others alone.
// It returns nil if the spec has them all, or has no place for one.
func Merge(file *source.File, tree *grammar.Tree, sections *value.Map) []source.Edit {
	m := &merger{file: file}
	var added string
	for name, wanted := range sections.All() {
		entries := wanted.(*value.Map)
		i := slices.IndexFunc(tree.Blocks, func(b *grammar.Block) bool { return b.Kind == grammar.SectionBlock && b.Key.Text == name })
		switch {
		case isHollow(entries):
		case i < 0:
			added += m.entry(name, entries, "") + file.Newline() + file.Newline()
		default:
			m.merge(grammar.Pair{Key: tree.Blocks[i].Key, Value: tree.Blocks[i].Value}, entries)
		}
	}
	if added != "" {
		m.addSections(tree, added)
	}
	slices.SortStableFunc(m.edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	if m.failed || m.edits == nil {
		return nil
	}
	if _, err := guard.Apply(guard.Spec, file, m.edits); err != nil {
		return nil
	}
	return m.edits
}

type merger struct {
	file   *source.File
	edits  []source.Edit
	failed bool
}

// isHollow reports whether a value is nothing but empty mappings.
func isHollow(v value.Value) bool {
	mapping, isMapping := v.(*value.Map)
	if !isMapping {
		return false
	}
	for _, inner := range mapping.All() {
		if !isHollow(inner) {
			return false
		}
	}
	return true
}

// addSections inserts new sections before the first invariant and the comment above it.
func (m *merger) addSections(tree *grammar.Tree, text string) {
	first := slices.IndexFunc(tree.Blocks, func(b *grammar.Block) bool { return b.Kind != grammar.SectionBlock })
	if first < 0 {
		end := len(m.file.Text)
		m.edits = append(m.edits, source.Edit{Span: source.Span{Start: end, End: end}, Text: m.file.Newline() + text})
		return
	}
	line := m.file.LineAt(tree.Blocks[first].Span.Start)
	for line > 1 && strings.HasPrefix(m.file.Slice(m.file.Line(line-1)), "#") {
		line--
	}
	start := m.file.Line(line).Start
	m.edits = append(m.edits, source.Edit{Span: source.Span{Start: start, End: start}, Text: text})
}

func (m *merger) merge(given grammar.Pair, wanted value.Value) {
	node := given.Value
	entries, isMapping := wanted.(*value.Map)
	switch {
	case !isMapping && site.Spelling(value.FromNode(node).JSON) == site.Spelling(wanted):
	case node.Kind == grammar.AliasNode || node.Properties != nil: // Other places may share it.
		m.failed = true
	case isMapping && node.Kind == grammar.MappingNode:
		m.mergeEntries(node, entries)
	case isMapping && node.Span.Start < node.Span.End:
		m.failed = true
	default:
		indent := strings.Repeat(" ", m.file.Position(given.Key.Span.Start).Column-1)
		end := max(node.Span.Start+len(strings.TrimRight(m.file.Slice(node.Span), " \r\n")), given.Key.Span.End+len(":"))
		whole := source.Span{Start: given.Key.Span.Start, End: end}
		m.edits = append(m.edits, source.Edit{Span: whole, Text: m.entry(given.Key.Text, wanted, indent)})
	}
}

func (m *merger) mergeEntries(mapping *grammar.Node, entries *value.Map) {
	separator, indent := ", ", ""
	if mapping.Style == grammar.BlockStyle && len(mapping.Pairs) > 0 {
		indent = strings.Repeat(" ", m.file.Position(mapping.Pairs[0].Key.Span.Start).Column-1)
		separator = m.file.Newline() + indent
	}
	var added []string
	for key, wanted := range entries.All() {
		i := slices.IndexFunc(mapping.Pairs, func(pair grammar.Pair) bool { return pair.Key.Text == key })
		switch {
		case i >= 0:
			m.merge(mapping.Pairs[i], wanted)
		case mapping.Style == grammar.BlockStyle:
			added = append(added, m.entry(key, wanted, indent))
		default:
			added = append(added, site.Spelling(key)+": "+inline(wanted))
		}
	}
	if added != nil {
		edit, ok := AddEntry(m.file, mapping, strings.Join(added, separator))
		m.edits, m.failed = append(m.edits, edit), m.failed || !ok
	}
}

func isConstants(group *value.Map) bool {
	for name := range group.All() {
		if group.Map(name).Len() != 1 || !group.Map(name).Has("value") {
			return false
		}
	}
	return true
}

// inline writes a value on one line, with no quotes around the words in it.
func inline(v value.Value) string {
	var parts []string
	switch v := v.(type) {
	case value.List:
		for _, item := range v {
			parts = append(parts, inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *value.Map:
		for key, item := range v.All() {
			parts = append(parts, site.Spelling(key)+": "+inline(item))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return site.Spelling(v)
}

// entry writes `key: value` at an indentation. A section, a group of constants and a long mapping are written with one key
// on each line.
func (m *merger) entry(key string, v value.Value, indent string) string {
	line := site.Spelling(key) + ": " + inline(v)
	mapping, isMapping := v.(*value.Map)
	if !isMapping || indent != "" && !isConstants(mapping) && len(indent+line) <= longestEntry {
		return line
	}
	text := site.Spelling(key) + ":"
	for inner, item := range mapping.All() {
		text += m.file.Newline() + indent + "  " + m.entry(inner, item, indent+"  ")
	}
	return text
}
