package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Each production of productions.go builds its typed node.

func (f *file) entries(b *builder) (built []Entry) {
	for _, e := range f.Entries {
		built = append(built, e.entry(b))
	}
	for _, braced := range f.Braced {
		if braced.Entry != nil {
			built = append(built, braced.Entry.entry(b))
		} else {
			built = append(built, &Unknown{b.block(b.keyOnly(b.value(braced.Key)))})
		}
	}
	return built
}

func (h *headerField) entry(b *builder) Entry {
	return &HeaderField{b.block(b.keyed(h.Tokens, h.Value))}
}
func (k *backend) entry(b *builder) Entry { return &Backend{Block: b.block(b.keyed(k.Tokens, k.Call))} }
func (s *section) entry(b *builder) Entry { return &Section{b.block(b.keyed(s.Tokens, s.Value))} }
func (f *field) entry(b *builder) Entry   { return &Unknown{b.block(b.field(f))} }

func (p *provenance) entry(b *builder) Entry {
	return &Provenance{Block: b.block(b.withFields(p.Tokens, p.Fields, p.Other))}
}

func (i *invariant) entry(b *builder) Entry {
	return &Invariant{Block: b.block(b.withFields(i.Tokens, i.Fields, i.Other))}
}

func (b *builder) withFields(tokens []lexer.Token, fields []field, other *value) Pair {
	if other != nil || len(tokens) <= 2 {
		return b.keyed(tokens, other)
	}
	return b.pair(tokens[0], b.mappingOf(tokens[1:], b.fields(inside(tokens[1:]), fields)))
}

func (b *builder) block(pair Pair) *Block {
	block := &Block{Span: pair.Span(), Key: pair.Key, Value: pair.Value}
	block.Kind, block.ID = splitHead(pair.Key.Text)
	if block.Kind != SectionBlock {
		key := pair.Key.Span
		block.IDSpan = key
		at := strings.LastIndex(b.text[key.Start:key.End], block.ID)
		if at >= 0 && block.ID != "" {
			block.IDSpan = source.Span{Start: key.Start + at, End: key.Start + at + len(block.ID)}
		}
	}
	return block
}

func (t *table) entry(b *builder) Entry {
	if t.Other != nil || len(t.Tokens) == 1 {
		return &Table{Block: b.block(b.keyed(t.Tokens, t.Other))}
	}
	built, body := &Table{}, t.Tokens[1:]
	var pairs []Pair
	for _, braced := range t.Braced {
		pairs = append(pairs, braced.addTo(built, b))
	}
	for tokens, fields := inside(body), t.Fields; t.Braced == nil && len(tokens) > 0; {
		before := len(pairs)
		if tokens[0].Type == flatFields {
			pairs, tokens = b.flatFields(pairs, tokens[0]), tokens[1:]
			built.Fields = append(built.Fields, pairs[before:]...)
		} else {
			pair, size := fields[0].addTo(built, b)
			pairs, tokens, fields = append(pairs, pair), tokens[size:], fields[1:]
		}
	}
	built.Block = b.block(b.pair(t.Tokens[0], b.mappingOf(body, pairs)))
	return built
}

func (f bracedTableField) addTo(t *Table, b *builder) (pair Pair) {
	if f.Field != nil {
		pair, _ = f.Field.addTo(t, b)
		return pair
	}
	pair = b.keyOnly(b.value(f.Key))
	t.add(pair)
	return pair
}

func (f *field) addTo(t *Table, b *builder) (Pair, int) {
	pair := b.field(f)
	t.add(pair) // It may be `? rows` with no colon.
	return pair, len(f.Tokens)
}

func (c *columns) addTo(t *Table, b *builder) (Pair, int) {
	t.Columns = &Columns{Field: b.keyed(c.Tokens, c.Names)}
	return t.Columns.Field, len(c.Tokens)
}

func (r *rows) addTo(t *Table, b *builder) (Pair, int) {
	if r.Other != nil || len(r.Tokens) == 1 {
		t.Rows = &Rows{Field: b.keyed(r.Tokens, r.Other)}
		return t.Rows.Field, len(r.Tokens)
	}
	list := r.Items.nodes(b)
	for i := range r.Bracketed {
		row, _ := r.Bracketed[i].node(b)
		list = append(list, row)
	}
	t.Rows = &Rows{Field: b.pair(r.Tokens[0], b.sequenceOf(r.Tokens[1:], list))}
	return t.Rows.Field, len(r.Tokens)
}

func (r *rowItems) nodes(b *builder) []*Node {
	if r == nil {
		return nil
	}
	return b.items(r.Tokens, func(i int) (*Node, int) { return r.Rows[i].node(b) })
}

// node returns the row, and how many tokens that takes.
func (r *row) node(b *builder) (*Node, int) {
	if r.Other != nil {
		return b.listMember(r.Other), len(r.Tokens)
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
	return b.sequenceOf(r.Tokens, cells), len(r.Tokens)
}
