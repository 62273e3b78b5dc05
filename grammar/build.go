package grammar

import (
	"slices"
	"sort"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// builder makes nodes of the productions that participle found in some tokens.
type builder struct {
	text   string
	tokens []scan.Token
	// spare is room for the nodes of these tokens, allocated at once.
	spare []Node
	// spilled holds the items that were parsed ahead of their sequence, by where that starts.
	spilled map[int][]*Node
	// ownTexts copies each text, so that a node that outlives many edits keeps no old file alive.
	ownTexts bool
	problem  *source.Diagnostic
}

func (b *builder) start(tokens []scan.Token) {
	nodes := 0
	for i := range tokens {
		if tokens[i].Kind.StartsNode() {
			nodes++
		}
	}
	b.tokens, b.spare, b.problem = tokens, make([]Node, nodes), nil
}

func (b *builder) file(f *file) (entries []Entry) {
	for i := range f.Entries {
		entries = append(entries, b.entry(&f.Entries[i]))
	}
	for _, braced := range f.Braced {
		if braced.Entry != nil {
			entries = append(entries, b.entry(braced.Entry))
		} else {
			entries = append(entries, &Unknown{b.block(b.keyOnly(b.value(braced.Key)))})
		}
	}
	return entries
}

func (b *builder) entry(e *entry) Entry {
	switch {
	case e.Invariant != nil:
		return &Invariant{Block: b.block(b.withFields(e.Invariant.Tokens, e.Invariant.Fields, e.Invariant.Other))}
	case e.Header != nil:
		return &HeaderField{b.block(b.pair(e.Header.Tokens, b.value(e.Header.Value)))}
	case e.Backend != nil:
		return &Backend{Block: b.block(b.pair(e.Backend.Tokens, b.value(e.Backend.Call)))}
	case e.Provenance != nil:
		return &Provenance{Block: b.block(b.withFields(e.Provenance.Tokens, e.Provenance.Fields, e.Provenance.Other))}
	case e.Table != nil:
		return b.table(e.Table)
	case e.Section != nil:
		return &Section{b.block(b.pair(e.Section.Tokens, b.value(e.Section.Value)))}
	}
	return &Unknown{b.block(b.field(nil, e.Unknown)[0])}
}

func (b *builder) withFields(tokens []lexer.Token, fields *mapping, other *value) Pair {
	if fields != nil {
		return b.pair(tokens, b.mapping(fields))
	}
	return b.pair(tokens, b.value(other))
}

func (b *builder) block(pair Pair) *Block {
	block := &Block{Span: pair.Span(), Key: pair.Key, Value: pair.Value}
	if block.Kind, block.ID = splitHead(pair.Key.Text); block.Kind != SectionBlock {
		key := pair.Key.Span
		block.IDSpan = key
		if at := strings.LastIndex(b.text[key.Start:key.End], block.ID); at >= 0 && block.ID != "" {
			block.IDSpan = source.Span{Start: key.Start + at, End: key.Start + at + len(block.ID)}
		}
	}
	return block
}

func (b *builder) table(t *table) *Table {
	if t.Body == nil {
		return &Table{Block: b.block(b.pair(t.Tokens, b.value(t.Other)))}
	}
	built := &Table{}
	var pairs []Pair
	for i := range t.Body.Fields {
		pairs = b.tableField(built, pairs, &t.Body.Fields[i])
	}
	for _, braced := range t.Body.Braced {
		if braced.Field != nil {
			pairs = b.tableField(built, pairs, braced.Field)
		} else {
			pairs = append(pairs, b.keyOnly(b.value(braced.Key)))
			built.add(pairs[len(pairs)-1])
		}
	}
	built.Block = b.block(b.pair(t.Tokens, b.mappingOf(t.Body.Tokens, pairs)))
	return built
}

// tableField adds a field to a table, and appends it to the pairs of its mapping.
func (b *builder) tableField(t *Table, pairs []Pair, f *tableField) []Pair {
	switch {
	case f.Columns != nil:
		t.Columns = &Columns{Field: b.pair(f.Columns.Tokens, b.value(f.Columns.Names))}
		return append(pairs, t.Columns.Field)
	case f.Rows != nil:
		t.Rows = &Rows{Field: b.pair(f.Rows.Tokens, b.rows(f.Rows))}
		return append(pairs, t.Rows.Field)
	}
	before := len(pairs)
	pairs = b.field(pairs, f.Shared)
	t.Fields = append(t.Fields, pairs[before:]...)
	return pairs
}

func (b *builder) rows(r *rows) *Node {
	if r.List == nil {
		return b.value(r.Other)
	}
	var list []*Node
	for i := range r.List.Items {
		list = b.rowItem(list, &r.List.Items[i])
	}
	for i := range r.List.Bracketed {
		list = append(list, b.row(&r.List.Bracketed[i]))
	}
	return b.sequenceOf(r.List.Tokens, list)
}

func (b *builder) rowItem(list []*Node, item *rowItem) []*Node {
	if item.Row != nil {
		return append(list, b.row(item.Row))
	}
	return b.flatItems(list, item.Tokens)
}

func (b *builder) row(r *row) *Node {
	if r.Other != nil {
		return b.listMember(r.Other)
	}
	var cells []*Node
	if r.First != nil {
		cells = append(make([]*Node, 0, len(r.Rest)+2), b.listMember(r.First))
	}
	for i := range r.Rest {
		cells = append(cells, b.listMember(&r.Rest[i]))
	}
	if r.Trailing != nil {
		cells = append(cells, b.mapping(r.Trailing.Fields))
	}
	return b.sequenceOf(r.Tokens, cells)
}

// value returns nil for a value that is left out.
func (b *builder) value(v *value) *Node {
	switch {
	case v == nil:
		return nil
	case v.Mapping != nil:
		return b.mapping(v.Mapping)
	case v.Sequence != nil:
		return b.sequence(v.Sequence)
	case v.Tagged != nil:
		return b.tagged(v.Tagged)
	}
	at := b.find(v.Tokens[0])
	switch token := &b.tokens[at]; token.Kind {
	case scan.Hole:
		return b.node(BadNode, PlainStyle, token.Span.Start, token.Span.End)
	case scan.Rows:
		return b.blockSequence(token.Span.Start, nil)
	case scan.Alias:
		alias := b.scalar(token)
		alias.Kind, alias.Properties = AliasNode, &Properties{}
		return alias
	}
	node, _ := b.flat(at)
	return node
}

func (b *builder) tagged(t *tagged) *Node {
	first, count := b.find(t.Tokens[0]), len(t.Tokens)
	if t.Value != nil {
		count -= len(t.Value.Tokens)
	}
	content := b.orEmpty(b.value(t.Value), b.tokens[first+count-1].Span.End)
	if content.Properties != nil && b.problem == nil {
		b.problem = scan.TooManyProperties(content.Extent())
	}
	b.setProperties(content, b.tokens[first:first+count])
	return content
}

func (b *builder) setProperties(node *Node, tokens []scan.Token) {
	node.Properties = &Properties{}
	for i := range tokens {
		if token := &tokens[i]; token.Kind == scan.Tag {
			node.Properties.Tag, node.Properties.TagSpan = b.textOf(token), token.Span
		} else {
			node.Properties.Anchor, node.Properties.AnchorSpan = b.textOf(token), token.Span
		}
	}
}

func (b *builder) mapping(m *mapping) *Node {
	pairs := slices.Grow([]Pair(nil), len(m.Braced))
	for i := range m.Fields {
		pairs = b.field(pairs, &m.Fields[i])
	}
	for _, braced := range m.Braced {
		if braced.Field != nil {
			pairs = b.field(pairs, braced.Field)
		} else {
			pairs = append(pairs, b.keyOnly(b.value(braced.Value)))
		}
	}
	return b.mappingOf(m.Tokens, pairs)
}

func (b *builder) mappingOf(tokens []lexer.Token, pairs []Pair) *Node {
	node := b.node(MappingNode, BlockStyle, tokens[0].Pos.Offset, 0)
	if node.Pairs = pairs; tokens[0].Value == "{" {
		node.Style, node.Span.End = FlowStyle, b.end(tokens[len(tokens)-1])
	} else {
		node.Span.End = pairs[len(pairs)-1].Value.Span.End
	}
	return node
}

// field appends one pair, or several with flat values.
func (b *builder) field(pairs []Pair, f *field) []Pair {
	if f.Explicit != nil {
		return append(pairs, b.explicitField(f.Explicit))
	}
	if f.Tokens[0].Type != flatField {
		return append(pairs, b.pair(f.Tokens, b.value(f.Value)))
	}
	pairs = slices.Grow(pairs, len(f.Tokens))
	at := b.find(f.Tokens[0])
	for range f.Tokens {
		pair := Pair{Key: b.scalar(&b.tokens[at])}
		pair.Value, at = b.flat(at + 1)
		pairs = append(pairs, pair)
	}
	return pairs
}

// pair joins the key that tokens start with to a value, which is nil if it is left out.
func (b *builder) pair(tokens []lexer.Token, value *Node) Pair {
	at := b.find(tokens[0])
	name, end := keyAt(b.tokens, at)
	key := b.scalar(name)
	if name.Kind == scan.Key {
		return Pair{key, b.orEmpty(value, key.Span.End+len(":"))}
	}
	if properties := b.tokens[at+1 : end-2]; len(properties) > 0 {
		b.setProperties(key, properties)
	}
	return Pair{key, b.orEmpty(value, b.tokens[end-1].Span.End)}
}

func (b *builder) explicitField(f *explicitField) Pair {
	key := b.orEmpty(b.value(f.Key), b.end(f.Tokens[0]))
	if f.Colon == nil {
		return b.keyOnly(key)
	}
	return Pair{key, b.orEmpty(b.value(f.Value), b.end(*f.Colon))}
}

func (b *builder) keyOnly(key *Node) Pair { return Pair{key, b.orEmpty(nil, key.Span.End)} }

func (b *builder) sequence(s *sequence) *Node {
	list := b.items(s.Items)
	for i := range s.Bracketed {
		list = append(list, b.listMember(&s.Bracketed[i]))
	}
	return b.sequenceOf(s.Tokens, list)
}

func (b *builder) sequenceOf(tokens []lexer.Token, list []*Node) *Node {
	if tokens[0].Value != "[" {
		return b.blockSequence(tokens[0].Pos.Offset, list)
	}
	node := b.node(SequenceNode, FlowStyle, tokens[0].Pos.Offset, b.end(tokens[len(tokens)-1]))
	node.Items = list
	return node
}

func (b *builder) blockSequence(start int, list []*Node) *Node {
	if earlier := b.spilled[start]; earlier != nil {
		list = append(earlier, list...)
		delete(b.spilled, start)
	}
	node := b.node(SequenceNode, BlockStyle, start, list[len(list)-1].Span.End)
	node.Items = list
	return node
}

func (b *builder) items(all []item) (list []*Node) {
	for _, item := range all {
		if item.Value != nil {
			list = append(list, b.value(item.Value))
		} else {
			list = b.flatItems(list, item.Tokens)
		}
	}
	return list
}

// flatItems appends items with flat values, or the empty one after a lone dash.
func (b *builder) flatItems(list []*Node, tokens []lexer.Token) []*Node {
	if tokens[0].Type != flatItem {
		return append(list, b.orEmpty(nil, b.end(tokens[0])))
	}
	list = slices.Grow(list, len(tokens))
	at := b.find(tokens[0])
	for range tokens {
		var item *Node
		item, at = b.flat(at + 1)
		list = append(list, item)
	}
	return list
}

// listMember makes the pair in `[key: value]` a mapping.
func (b *builder) listMember(m *member) *Node {
	if m.Field == nil {
		return b.value(m.Value)
	}
	pairs := b.field(nil, m.Field)
	node := b.node(MappingNode, FlowStyle, pairs[0].Span().Start, pairs[0].Span().End)
	node.Pairs = pairs
	return node
}

func (b *builder) node(kind NodeKind, style Style, start, end int) *Node {
	if len(b.spare) == 0 {
		b.spare = make([]Node, 1)
	}
	node := &b.spare[0]
	b.spare = b.spare[1:]
	node.Kind, node.Style, node.Span = kind, style, source.Span{Start: start, End: end}
	return node
}

var styleByMark = [256]Style{'\'': SingleQuotedStyle, '"': DoubleQuotedStyle, '|': LiteralStyle, '>': FoldedStyle}

func (b *builder) scalar(token *scan.Token) *Node {
	node := b.node(ScalarNode, styleByMark[token.Mark], token.Span.Start, token.Span.End)
	node.Text = b.textOf(token)
	return node
}

func (b *builder) textOf(token *scan.Token) string {
	if b.ownTexts {
		return strings.Clone(token.Text)
	}
	return token.Text
}

func (b *builder) orEmpty(node *Node, at int) *Node {
	if node == nil {
		return b.node(ScalarNode, PlainStyle, at, at)
	}
	return node
}

func (b *builder) end(token lexer.Token) int { return b.tokens[b.find(token)].Span.End }

// find returns the index of the scanned token that one of the grammar's starts
// with. Tokens that take no room share their offset with the next.
func (b *builder) find(token lexer.Token) int {
	at := sort.Search(len(b.tokens), func(i int) bool { return b.tokens[i].Span.Start >= token.Pos.Offset })
	for !startsWith(token.Type, b.tokens[at].Kind) {
		at++
	}
	return at
}

func startsWith(token lexer.TokenType, first scan.Kind) bool {
	switch token {
	case lexer.TokenType(scan.Key), headerKey, invariantKey, tableKey:
		return first == scan.Key || first == scan.Question
	case flatField:
		return first == scan.Key
	case flatItem:
		return first == scan.Dash
	case flatList:
		return first == scan.OpenBracket || first == scan.SequenceStart
	}
	return token == lexer.TokenType(first)
}
