package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const defaultCategory = "general"

// draft is an invariant whose fields have not been checked yet. A block, a row, a corpus line and a compiled invariant
// all become one.
type draft struct {
	id     string
	origin spec.Origin
	fields entries
	// owner is where a missing field is reported.
	owner place
	// table is nil unless the draft is a row.
	table *table
	// lacksEq marks a `call` with neither `eq` nor `raises`.
	lacksEq bool
}

// isCommonField reports whether a field belongs to the invariant itself, not to its kind.
func isCommonField(name string) bool {
	return name == "kind" || name == "description" || name == "category" || name == "rfc" || name == "skip_if"
}

func (c *checker) standalone(b *block, written *grammar.Invariant) {
	c.problems = b.faults
	if c.reuseInvariant(b) {
		return
	}
	d := draft{id: b.ID, origin: c.origin(b), owner: place{c.file, b.IDSpan}, fields: make(entries, 0, len(written.Fields))}
	for _, pair := range written.Fields {
		d.fields.set(pairEntry(c.file, pair))
	}
	c.invariant(d)
}

// invariant checks a draft and adds it to the spec, together with the pending problems.
func (c *checker) invariant(d draft) {
	inv := &spec.Invariant{ID: d.id, Origin: d.origin}
	c.claimID(inv)
	expanded := c.expandCall(&d)
	implySteps(&d)

	kind, hasKind := d.fields.take("kind")
	inv.KindName = kind.text()
	inv.Description = c.ownText(&d, "description", "")
	inv.Category = c.ownText(&d, "category", defaultCategory)
	inv.RFC = c.ownText(&d, "rfc", "")
	inv.SkipIf = c.ownText(&d, "skip_if", "")
	if inv.Description == "" {
		inv.Description = inv.KindName + ": " + inv.ID
	}

	switch {
	case hasKind && kind.value != nil:
		inv.Kind = c.kind(kind)
	case expanded:
		c.reportMissingKind(d)
	}
	if inv.Kind != nil && expanded && c.runsHere(inv.Kind, kind) {
		if inv.Kind.Name == kinds.StepsKind {
			c.bindSteps(inv, d)
		} else {
			c.record(&inv.Kind.Record, d.fields, holder{name: inv.Kind.Name, at: d.owner, draft: &d})
		}
		c.kindRules(inv.Kind, d)
	}

	isDropped := c.options.DiagnosticsOnly && d.table != nil && len(c.problems) == 0
	if isDropped {
		c.stream.drop(inv, d)
		if c.stream.take == nil {
			return
		}
	}
	inv.Fields = make([]spec.Field, len(d.fields))
	for i, e := range d.fields {
		inv.Fields[i] = spec.Field{Name: e.name, Plain: value.PlainOf(e.value), Node: e.node, Shared: e.shared}
	}
	inv.Problems = c.takeProblems()
	inv.Unanswered = unansweredField(inv, d)
	if isDropped {
		c.stream.catchUp(c.spec)
		c.stream.take(inv)
	} else {
		c.spec.Invariants = append(c.spec.Invariants, inv)
	}
}

func (c *checker) ownText(d *draft, name, fallback string) string {
	e, ok := d.fields.take(name)
	if !ok || e.value == nil || name == "skip_if" && e.value == "" {
		return fallback
	}
	if _, isBool := e.value.(bool); isBool && name == "skip_if" {
		e.value = value.Str(e.value) // `True` and `False` are conditions too.
	}
	if name != "skip_if" && e.node.Resolved().Kind == grammar.ScalarNode && e.text() == "" {
		return e.written() // A label such as `no` or `4.10` is meant as it is written.
	}
	c.field(kinds.Common.Field(name), e)
	return value.Str(e.value)
}

// claim is the place where an id was first used.
type claim struct {
	place
	block *grammar.Block
}

func claimOf(origin spec.Origin) claim { return claim{place{origin.File, origin.Head}, origin.Block} }

// expanded counts the invariants so far, including the rows that were discarded.
func (c *checker) expanded() int { return len(c.spec.Invariants) + c.stream.dropped }

func (c *checker) claimID(inv *spec.Invariant) {
	first, taken := c.ids[inv.ID]
	if !taken {
		c.ids[inv.ID] = claimOf(inv.Origin)
		return
	}
	was, is := first.block, inv.Origin.Block
	if was != is && was != nil && was.Key.Text == is.Key.Text {
		return // Reported as a duplicate key.
	}
	later := inv.Origin
	d := diagnostic(codes.DuplicateID, place{later.File, later.Head}, "the id `%s` is already used on line %d",
		inv.ID, first.file.LineAt(first.span.Start))
	if first.file != later.File {
		d.Message += " of " + first.file.Name
	}
	d.Notes = []source.Note{first.note("first used here")}
	c.report(d)
}

func (c *checker) kind(e entry) *kinds.Kind {
	kind := kinds.Lookup(e.text())
	if kind == nil {
		c.once(e, nil, func() {
			d := diagnostic(codes.UnknownKind, e.place(), "unknown kind `%s`", e.written())
			names := c.kindNames()
			c.reportUnknown(d, e.written(), names, "this backend has "+listing(names, "and"))
		})
	} else if kind.Addition {
		c.notPortable(e.place(), "the kind `"+kind.Name+"`")
	}
	return kind
}

func (c *checker) kindNames() []string {
	runnable := kinds.All
	if backend := c.spec.Library.Backend; backend != nil {
		runnable = backend.Kinds()
	}
	names := make([]string, len(runnable))
	for i, kind := range runnable {
		names[i] = kind.Name
	}
	return names
}

func (c *checker) runsHere(kind *kinds.Kind, e entry) bool {
	backend := c.spec.Library.Backend
	if backend == nil || backend.Runs&kind.On != 0 {
		return true
	}
	subject, at := "`"+kind.Name+"`", e.place()
	if e.derived {
		subject, at = "`call:`", e.keyPlace()
	}
	d := diagnostic(codes.WrongBackend, at, "%s needs a `%s` backend, but this spec's is `%s`",
		subject, backendsOf(kind)[0].Name, backend.Name)
	near, ok := c.closest(kind.Name, c.kindNames())
	if ok && !e.derived {
		d.Message += "; did you mean `" + near + "`?"
	}
	c.report(d)
	return false
}

func (c *checker) reportMissingKind(d draft) {
	problem := diagnostic(codes.MissingField, d.owner, "this check has neither a `kind` nor a `call`")
	for _, e := range d.fields {
		if near, ok := c.closest(e.name, []string{"kind", "call", "steps"}); ok {
			problem = diagnostic(codes.MissingField, e.keyPlace(), "this check has no `%s`; is `%s` meant to be it?", near, e.name)
			problem.Fix = renameFix(e.keyPlace(), e.name, near)
		}
	}
	if slices.ContainsFunc(d.fields, func(e entry) bool { return e.name == "rows" }) {
		problem.Message += "; a block with `rows` starts with `table`"
	}
	c.report(problem)
}
