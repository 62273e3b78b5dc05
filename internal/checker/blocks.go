package checker

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// part says which of a spec's three parts a block belongs to. The parts must come in this order.
type part uint8

const (
	anywhere part = iota
	headerPart
	docPart
	invariantPart
)

// block is a top-level block with the errors found in its raw text.
type block struct {
	*grammar.Block
	entry grammar.Entry
	name  string
	part  part
	// faults holds the block's errors, sorted by position.
	faults []source.Diagnostic
	// overridden is set if a later block has the same key.
	overridden     bool
	afterInvariant bool
}

func (b *block) isBad() bool { return b.Value.Kind == grammar.BadNode }

func (c *checker) sourceSpec() {
	var earlier *grammar.File
	if c.earlier != nil {
		earlier = c.earlier.Syntax
	}
	switch {
	case c.syntax != nil:
	case c.options.DiagnosticsOnly || c.isPreview():
		c.syntax = grammar.ParseFolded(c.file)
	default:
		c.syntax = grammar.Reparse(earlier, c.file)
	}
	c.tree = c.syntax.Tree
	c.forgetIfHeaderChanged()
	for _, problem := range c.tree.Errors {
		c.reportUnreadable(problem)
	}
	if c.file.Problem() != nil {
		c.spec.Problems = c.takeProblems()
		return
	}
	c.takeProblems()
	c.readIgnores()

	blocks := c.blocks()
	c.header(blocks)
	for _, b := range blocks {
		c.block(b)
	}
	c.parameterTypes(blocks)
	c.addPlaceholdersBetweenBlocks()
	if len(c.spec.Invariants) == 0 && !slices.ContainsFunc(blocks, func(b *block) bool { return b.Kind == grammar.TableBlock }) {
		c.reportf(codes.NoInvariants, c.topOfFile(), "this spec checks nothing; add an `invariant NAME:` or a `table NAME:` block")
	}
	c.reportUnusedIgnores()
}

// blocks returns the top-level blocks in their effective order. As in YAML, if a key is repeated, the last block takes
// the position of the first.
func (c *checker) blocks() []*block {
	all := make([]block, len(c.tree.Blocks))
	ordered := make([]*block, len(all))
	c.blockIndex = make(map[string]int, len(all))
	latest := anywhere
	for i, parsed := range c.tree.Blocks {
		b := &all[i]
		*b = block{Block: parsed, entry: c.syntax.Entries[i], name: value.Key(parsed.Key), afterInvariant: latest == invariantPart}
		b.part = partOf(b)
		ordered[i] = b
		c.problems = within(c.tree.Errors, b.Span)
		if first, repeated := c.blockIndex[b.name]; repeated && !b.isBad() {
			c.reportDuplicateKey(c.file, b.Key, ordered[first].Key)
			ordered[first].overridden = true
			ordered[first], ordered[i] = b, ordered[first]
		} else if !repeated {
			c.blockIndex[b.name] = i
		}
		if b.part != anywhere && b.part < latest {
			c.reportOutOfOrder(b, latest)
		}
		latest = max(latest, b.part)
		c.lintBlock(b)
		b.faults = c.takeProblems()
		slices.SortStableFunc(b.faults, func(x, y source.Diagnostic) int { return x.Span.Start - y.Span.Start })
	}
	return ordered
}

func partOf(b *block) part {
	switch b.entry.(type) {
	case *grammar.HeaderField, *grammar.Backend, *grammar.Provenance:
		return headerPart
	case *grammar.Invariant, *grammar.Table:
		return invariantPart
	case *grammar.Section:
		if b.name != annotationKey {
			return docPart
		}
	}
	return anywhere
}

func (c *checker) reportOutOfOrder(b *block, latest part) {
	after := map[part]string{docPart: "a doc section", invariantPart: "an invariant"}[latest]
	c.reportf(codes.SectionOrder, place{c.file, b.Key.Span},
		"`%s` comes after %s; the order is the header, then the doc sections, then the invariants", b.name, after)
}

// block expands a block that is not part of the header.
func (c *checker) block(b *block) {
	if b.part == headerPart {
		return
	}
	before := len(c.spec.Invariants)
	table, _ := b.entry.(*grammar.Table)
	invariant, _ := b.entry.(*grammar.Invariant)
	c.problems = nil
	if b.overridden {
		defer c.stream.pause()()
	}
	switch {
	case b.isBad() || b.Kind == grammar.SectionBlock:
		c.problems = b.faults
	case b.ID == "":
		c.reportf(codes.MissingField, place{c.file, b.Key.Span}, "this block has no id; write `%s NAME:`", b.name)
	case b.Value.Resolved().Kind != grammar.MappingNode || table == nil && invariant == nil:
		c.reportf(codes.WrongType, place{c.file, b.Key.Span}, "`%s` has no fields; indent them under it as `key: value` lines", b.name)
		c.problems = slices.Concat(b.faults, c.problems)
	case c.tooMany(len(b.Value.Fields()), "field", place{c.file, b.IDSpan}):
	case table != nil:
		c.table(b, table)
	case hasKey(b.Value, "rows") && hasKey(b.Value, "columns"):
		at := place{c.file, b.Key.Span}
		d := diagnostic(codes.UnknownBlock, at, "a block with `columns` and `rows` is a table; write `table %s:`", b.ID)
		d.Fix = renameFix(at, "invariant", "table")
		c.report(d)
	default:
		c.recordIfReusable(c.remember(b, nil), 0, func() { c.standalone(b, invariant) })
	}
	c.addPlaceholder(c.blockID(b), c.origin(b))
	if b.overridden {
		c.spec.Invariants = c.spec.Invariants[:before]
	}
}

func (c *checker) blockID(b *block) string {
	if b.ID != "" {
		return b.ID
	}
	if _, id, ok := strings.Cut(b.name, " "); ok {
		return id
	}
	return b.name
}

func (c *checker) origin(b *block) spec.Origin {
	head := b.IDSpan
	if b.Kind == grammar.SectionBlock {
		head = b.Key.Span
	}
	return spec.Origin{File: c.file, Span: b.Span, Head: head, Block: b.Block}
}

// addPlaceholder adds a placeholder invariant that carries the pending problems, so that a run cannot pass while part of its
// spec is broken.
func (c *checker) addPlaceholder(id string, origin spec.Origin) {
	if len(c.problems) == 0 {
		return
	}
	if id == "" {
		id = "line " + value.Str(int64(origin.File.LineAt(origin.Span.Start)))
	}
	c.spec.Invariants = append(c.spec.Invariants, &spec.Invariant{
		ID: id, Category: defaultCategory, Origin: origin, Problems: c.takeProblems(), Placeholder: true,
	})
}

// addPlaceholdersBetweenBlocks adds a placeholder for each syntax error that lies between blocks.
func (c *checker) addPlaceholdersBetweenBlocks() {
	blocks := c.tree.Blocks
	for _, problem := range c.tree.Errors {
		for len(blocks) > 0 && blocks[0].Span.End < problem.Span.Start {
			blocks = blocks[1:]
		}
		if len(blocks) == 0 || problem.Span.Start < blocks[0].Span.Start {
			c.problems = append(c.problems, problem)
			c.addPlaceholder("", spec.Origin{File: c.file, Span: problem.Span, Head: problem.Span})
		}
	}
}

func (c *checker) topOfFile() place {
	if c.tree != nil && len(c.tree.Blocks) > 0 {
		return place{c.file, c.tree.Blocks[0].Key.Span}
	}
	return place{file: c.file}
}

// unknownBlock reports an unknown top-level key. That is usually a warning, but it is an error if the block looks like
// a check, because the check would silently never run.
func (c *checker) unknownBlock(b *block, absent []string) {
	at := place{c.file, b.Key.Span}
	keyword := b.name
	end := strings.IndexAny(keyword, " \t\u00a0._")
	if end > 0 {
		keyword = keyword[:end]
	}
	near, isNear := c.closest(keyword, []string{"invariant", "table"})
	switch {
	case strings.HasPrefix(b.name, "\u00a0"):
		c.reportf(codes.UnknownBlock, at, "this line is indented with no-break spaces (U+00A0), which count as text; use plain spaces")
	case isNear && strings.HasPrefix(b.name, keyword+" "):
		d := diagnostic(codes.UnknownBlock, at, "unknown block keyword `%s`; did you mean `%s`?", keyword, near)
		d.Span.End = min(d.Span.End, d.Span.Start+strings.Index(c.file.Slice(at.span), keyword)+len(keyword))
		d.Fix = renameFix(at, keyword, near)
		c.report(d)
	case isNear || keyword == "invariant" || keyword == "table" || looksLikeCheck(b.Value):
		c.reportf(codes.UnknownBlock, at,
			"`%s` is no block keyword, so nothing under it would run; write `invariant NAME:` or `table NAME:` for each check", b.name)
	case b.afterInvariant && isInvariantField(b.name):
		c.reportf(codes.UnknownBlock, at, "`%s` is a field of an invariant, but it is not indented under one", b.name)
	default:
		c.reportUnknown(diagnostic(codes.UnknownField, at, "unknown top-level key `%s` is ignored", b.name), b.name, absent, "")
	}
}

func hasKey(node *grammar.Node, name string) bool {
	return slices.ContainsFunc(node.Resolved().Pairs, func(p grammar.Pair) bool { return p.Key.Text == name })
}

func looksLikeCheck(node *grammar.Node) bool {
	isTemplate := node.Properties != nil && node.Properties.Anchor != ""
	return !isTemplate && (hasKey(node, "call") || hasKey(node, "steps") || hasKey(node, "rows") || hasKey(node, "kind"))
}

func isInvariantField(name string) bool { return invariantFields()[name] }

var invariantFields = sync.OnceValue(func() map[string]bool {
	records := []*kinds.Record{&kinds.Shorthand, &kinds.Table}
	for _, kind := range kinds.All {
		records = append(records, &kind.Record)
	}
	names := map[string]bool{"kind": true, "skip_if": true}
	for _, record := range records {
		for _, field := range record.Fields {
			names[field.Name], names[cmp.Or(field.Alias, field.Name)] = true, true
		}
	}
	return names
})
