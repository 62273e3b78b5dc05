package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/change"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// Recheck is an incremental Check for editors. If earlier also came from Recheck, only the blocks and rows that the
// edit touched, and those with diagnostics, are parsed and checked again. earlier may be nil, and is not changed.
func Recheck(earlier *Result, file *source.File, options Options) *Result {
	options.DiagnosticsOnly, options.Preview = false, false
	c := newChecker(file, options)
	c.memory = &memory{qualifiedIDs: options.QualifiedIDs, compat: options.Compat, blocks: map[int]*cachedBlock{}}
	if earlier != nil && earlier.memory != nil && earlier.Syntax != nil {
		c.earlier, c.change = earlier, change.Between(earlier.Spec.File.Text, file.Text)
		c.ids = make(map[string]claim, len(earlier.Spec.Invariants))
	}
	result := c.run()
	c.memory.described = c.described
	if c.earlier != nil {
		// Reused rows were not counted against maxDescribed, so add the earlier total.
		c.memory.described += c.earlier.memory.described
		if c.memory.described > maxDescribed {
			return Recheck(nil, file, options)
		}
	}
	result.Diagnostics, result.memory = capped(result.Diagnostics), c.memory
	return result
}

// memory is what Recheck keeps for the next version of a file.
type memory struct {
	qualifiedIDs, compat bool
	// described is an upper bound on the bytes that the file's `describe` templates produce.
	described int
	// blocks is keyed by each block's start offset.
	blocks map[int]*cachedBlock
}

// cachedBlock is a checked invariant or table.
type cachedBlock struct {
	*grammar.Block
	rows []grammar.Row
	// reusable holds the block's invariant, or one for each row. An element is nil if checking it had side effects, such
	// as a diagnostic, since it must then be checked again.
	reusable []*spec.Invariant
}

// forgetIfHeaderChanged drops the earlier version if the header, a doc section or an option changed, because every
// invariant is checked against those.
func (c *checker) forgetIfHeaderChanged() {
	if c.earlier == nil {
		return
	}
	sections := func(tree *grammar.Tree) []*grammar.Block {
		return slices.DeleteFunc(slices.Clone(tree.Blocks), func(b *grammar.Block) bool { return b.Kind != grammar.SectionBlock })
	}
	was := c.earlier.Spec.File
	same := func(a, b *grammar.Block) bool {
		return was.Slice(a.Span) == c.file.Slice(b.Span) && sameNode(a.Value, b.Value)
	}
	known := c.earlier.memory
	if was.Name != c.file.Name || known.compat != c.options.Compat ||
		known.qualifiedIDs != c.options.QualifiedIDs || !slices.EqualFunc(sections(c.earlier.Tree), sections(c.tree), same) {
		c.earlier = nil
	}
}

// sameNode reports whether two nodes have the same content. An alias never does, because its anchor may have changed.
// Comparing pointers is safe, since the parser never reuses a node that contains an alias.
func sameNode(a, b *grammar.Node) bool {
	if a == b {
		return true
	}
	samePair := func(a, b grammar.Pair) bool { return sameNode(a.Key, b.Key) && sameNode(a.Value, b.Value) }
	return a.Kind == b.Kind && a.Kind != grammar.AliasNode && a.Style == b.Style && a.Text == b.Text && a.Tag() == b.Tag() &&
		slices.EqualFunc(a.Items, b.Items, sameNode) && slices.EqualFunc(a.Pairs, b.Pairs, samePair)
}

// kept reports whether the edit left the lines of a span unchanged, and how many bytes they moved.
func (c *checker) kept(span source.Span) (shift int, ok bool) {
	start := span.Start
	for start > 0 && c.file.Text[start-1] != '\n' && c.file.Text[start-1] != '\r' {
		start--
	}
	shift, until, kept := c.change.KeptFrom(start)
	return shift, kept && span.End < until
}

// recall returns the earlier version of a block whose first line is unchanged, or nil.
func (c *checker) recall(b *block) *cachedBlock {
	if c.earlier == nil {
		return nil
	}
	shift, kept := c.kept(b.Key.Span)
	was := c.earlier.memory.blocks[b.Span.Start-shift]
	if kept && was != nil && sameNode(was.Key, b.Key) {
		return was
	}
	return nil
}

// recallTable returns the earlier version of a table if only its rows have changed, or nil.
func (c *checker) recallTable(t *table) *cachedBlock {
	was := c.recall(t.block)
	if was == nil || len(was.rows) == 0 || len(t.rows) == 0 || t.columns.find(t.idColumn) == nil {
		return nil
	}
	sameField := func(a, b grammar.Pair) bool {
		if b.Key.Text == "rows" {
			return sameNode(a.Key, b.Key) && b.Value.Kind == grammar.SequenceNode && a.Value.Kind == grammar.SequenceNode
		}
		shift, kept := c.kept(b.Span())
		return kept && a.Key.Span.Start+shift == b.Key.Span.Start && sameNode(a.Key, b.Key) && sameNode(a.Value, b.Value)
	}
	if was.Value.Kind != grammar.MappingNode || !slices.EqualFunc(was.Value.Pairs, t.Value.Pairs, sameField) {
		return nil
	}
	return was
}

// remember returns the slice in which to record a block's quiet invariants. It is nil except in a Recheck.
func (c *checker) remember(b *block, rows []grammar.Row) []*spec.Invariant {
	if c.memory == nil {
		return nil
	}
	known := &cachedBlock{Block: b.Block, rows: rows, reusable: make([]*spec.Invariant, max(len(rows), 1))}
	c.memory.blocks[b.Span.Start] = known
	return known.reusable
}

// recordIfReusable runs check, which adds one invariant. If that had no side effects, it records the invariant in quiet for
// reuse.
func (c *checker) recordIfReusable(reusable []*spec.Invariant, index int, check func()) {
	events, count := c.events, len(c.spec.Invariants)
	check()
	if reusable != nil && c.events == events && len(c.spec.Invariants) == count+1 && len(c.spec.Invariants[count].Problems) == 0 {
		reusable[index] = c.spec.Invariants[count]
	}
}

func (c *checker) reuseInvariant(b *block) bool {
	was := c.recall(b)
	if was == nil {
		return false
	}
	return c.reuse(was.reusable[0], version{was.Block, was.Value}, version{b.Block, b.Value}, b.Span)
}

func (c *checker) reuseRow(t *table, index int) bool {
	was := t.earlier
	if was == nil {
		return false
	}
	// A row before the edit keeps its index, and a row after it keeps its distance from the end.
	row := t.rows[index]
	for _, i := range []int{index, index + len(was.rows) - len(t.rows)} {
		if 0 <= i && i < len(was.rows) && c.reuse(was.reusable[i], version{was.Block, was.rows[i].Node}, version{t.Block, row.Node}, row.Span()) {
			return true
		}
	}
	return false
}

// version is an invariant's mapping or row, with its block, in one version of the file.
type version struct {
	block *grammar.Block
	own   *grammar.Node
}

// reuse reuses an invariant of the earlier version if nothing about it has changed, moving its positions to span. It
// reports whether it did.
func (c *checker) reuse(earlier *spec.Invariant, was, is version, span source.Span) bool {
	if earlier == nil || len(c.problems) > 0 {
		return false
	}
	shift, kept := c.kept(span)
	moved := func(s source.Span) source.Span { return source.Span{Start: s.Start + shift, End: s.End + shift} }
	if _, taken := c.ids[earlier.ID]; taken || !kept || moved(earlier.Origin.Span) != span || !sameNode(was.own, is.own) {
		return false
	}
	inv := &take(&c.spareInvariants, 1)[0]
	*inv = *earlier
	inv.Origin.File, inv.Origin.Block, inv.Origin.Span, inv.Origin.Head = c.file, is.block, span, moved(earlier.Origin.Head)
	inv.Fields = take(&c.spareFields, len(earlier.Fields))
	copy(inv.Fields, earlier.Fields)
	for i := range inv.Fields {
		field := &inv.Fields[i]
		from, to := was.own, is.own
		if field.Shared {
			from, to = was.block.Value, is.block.Value
		}
		field.Node = counterpart(field.Node, from, to)
		if field.Node == nil {
			return false
		}
	}
	c.ids[inv.ID], c.spec.Invariants = claimOf(inv.Origin), append(c.spec.Invariants, inv)
	return true
}

// take returns count new items. It allocates many at a time, and keeps the rest in stock.
func take[T any](stock *[]T, count int) (taken []T) {
	if len(*stock) < count {
		*stock = make([]T, max(count, 128))
	}
	taken, *stock = (*stock)[:count:count], (*stock)[count:]
	return taken
}

// counterpart finds node's position in the tree from, and returns the node at the same position in the tree to, or nil.
func counterpart(node, from, to *grammar.Node) *grammar.Node {
	if node == from {
		return to
	}
	for i, item := range from.Items {
		if item.Span.Contains(node.Span.Start) {
			return counterpart(node, item, to.Items[i])
		}
	}
	for i, pair := range from.Pairs {
		if pair.Value.Span.Contains(node.Span.Start) && pair.Key.Text != "rows" {
			return counterpart(node, pair.Value, to.Pairs[i].Value)
		}
	}
	return nil
}
