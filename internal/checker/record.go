package checker

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// holder is what a record's fields belong to, for messages.
type holder struct {
	// name is the kind's name, or the name of the field that holds the record.
	name string
	// at is where a missing field is reported.
	at place
	// draft is nil unless the record is an invariant's.
	draft *draft
}

func (h holder) String() string {
	if h.draft == nil {
		return "this entry of `" + h.name + "`"
	}
	return "`" + h.name + "`"
}

// sharedCheck identifies one check of a value that a table gives to every row.
type sharedCheck struct {
	node    *grammar.Node
	against any
}

type sharedOutcome struct {
	problems []source.Diagnostic
	events   int
}

// once runs check. If e is shared by a table's rows, it runs only for the first row, and later rows reuse its problems.
func (c *checker) once(e entry, against any, check func()) {
	if !e.shared {
		check()
		return
	}
	key := sharedCheck{e.node, against}
	if outcome, done := c.shared[key]; done {
		c.problems, c.events = append(c.problems, outcome.problems...), c.events+outcome.events
		return
	}
	before, events := len(c.problems), c.events
	check()
	if c.shared == nil {
		c.shared = map[sharedCheck]sharedOutcome{}
	}
	c.shared[key] = sharedOutcome{slices.Clone(c.problems[before:]), c.events - events}
}

// record checks fields against their declarations.
func (c *checker) record(record *kinds.Record, fields entries, h holder) {
	// A row's parts were each checked against the limit already, and together they may exceed it.
	if (h.draft == nil || h.draft.table == nil) && c.tooMany(len(fields), "field", h.at) {
		return
	}
	var unknown entries
	for _, e := range fields {
		field := record.Field(e.name)
		switch {
		case field != nil:
			c.field(field, e)
		case h.draft != nil && kinds.Common.Field(e.name) != nil:
			c.field(kinds.Common.Field(e.name), e)
		default:
			unknown = append(unknown, e)
		}
	}
	for i := range record.Fields {
		field := &record.Fields[i]
		if field.Alias != "" {
			c.exclusive(fields.given(field.Name), fields.given(field.Alias), "are two spellings of one field; keep one")
		}
		if field.Required && spelling(fields, field) == nil {
			c.reportMissing(record, fields, []string{field.Name}, h)
		}
	}
	for _, group := range record.OneOf {
		c.oneOf(record, group, fields, h)
	}
	for _, e := range unknown {
		// It may have been reported as the misspelling of a missing field.
		if !slices.ContainsFunc(c.problems, func(d source.Diagnostic) bool { return d.Span == e.keyPlace().span }) {
			heading := entry{node: e.key, shared: h.draft != nil && h.draft.table != nil}
			c.once(heading, record, func() { c.unknownField(record, fields, e, h) })
		}
	}
}

// field checks one value against its declaration.
func (c *checker) field(field *kinds.Field, e entry) {
	if e.derived || e.value == nil && !field.Required {
		return
	}
	c.once(e, field, func() {
		if field.Addition {
			c.notPortable(e.keyPlace(), "`"+e.name+"` here")
		} else if field.PageOnly == e.name {
			c.notPortable(e.keyPlace(), "`"+e.name+"`, though their reference page shows it")
		}
		c.value(field.Type, e)
	})
}

// spelling returns the entry of a field under either of its names, or nil.
func spelling(fields entries, field *kinds.Field) *entry {
	e := fields.find(field.Name)
	if field.Alias != "" && (e == nil || e.value == nil) && fields.find(field.Alias) != nil {
		return fields.find(field.Alias)
	}
	return e
}

func (c *checker) oneOf(record *kinds.Record, group []string, fields entries, h holder) {
	var chosen *entry
	nullIsChosen := false
	for _, name := range group {
		field := record.Field(name)
		e := spelling(fields, field)
		switch {
		case e == nil:
		case e.value == nil:
			nullIsChosen = nullIsChosen || fits(field.Type, nil)
		case chosen != nil:
			c.exclusive(chosen, e, "exclude each other; keep one")
		default:
			chosen = e
		}
	}
	if chosen == nil && !nullIsChosen {
		c.reportMissing(record, fields, group, h)
	}
}

// exclusive reports two fields that are both given, unless either is nil.
func (c *checker) exclusive(a, b *entry, why string) {
	if a == nil || b == nil {
		return
	}
	earlier, later := *a, *b
	if earlier.keyPlace().span.Start > later.keyPlace().span.Start {
		earlier, later = later, earlier
	}
	subject := listing([]string{earlier.name, later.name}, "and")
	if earlier.name == later.name {
		subject = "two `" + later.name + "` fields"
	}
	d := diagnostic(codes.ConflictingFields, preferUnshared(later, earlier).keyPlace(), "%s %s", subject, why)
	d.Notes = []source.Note{earlier.keyPlace().note("`" + earlier.name + "` is given here")}
	c.report(d)
}

// preferUnshared chooses which of two entries to report at. It prefers a, unless a is shared by the table and b belongs to
// the row.
func preferUnshared(a, b entry) entry {
	if a.shared && !b.shared {
		return b
	}
	return a
}

func (c *checker) reportMissing(record *kinds.Record, fields entries, names []string, h holder) {
	at := h.at
	if h.draft != nil && h.draft.table.someRowGives(names) {
		at = place{h.draft.origin.File, h.draft.origin.Head}
	}
	d := diagnostic(codes.MissingField, at, "%s needs %s", h, listing(names, "or"))
	if h.draft != nil && isAnswer(h.name, names) {
		d = unanswered(*h.draft)
	}
	for _, e := range fields {
		if record.Field(e.name) != nil || kinds.Common.Field(e.name) != nil {
			continue
		}
		if h.name == "python_call_eq" && (e.name == "expected_exception" || e.name == "raises") {
			d = diagnostic(codes.MissingField, e.keyPlace(),
				"%s; to expect an exception, write `kind: python_call_raises` and `expected_exception`", d.Message)
			break
		}
		if near, ok := c.meantField(e.name, names); ok {
			d = diagnostic(codes.MissingField, e.keyPlace(), "%s; is `%s` meant to be it?", d.Message, e.name)
			d.Fix = renameFix(e.keyPlace(), e.name, near)
			break
		}
	}
	if d.Code == codes.NoAnswer.Name && c.options.AllowUnanswered && d.File != c.file {
		return
	}
	c.report(d)
}

// synonyms are fields that authors bring over from the shorthand or another kind.
var synonyms = map[string][]string{
	"eq":        {"expected"},
	"raises":    {"expected_exception"},
	"exception": {"expected_exception"},
	"arguments": {"args"},
	"expected": {"expected_value", "expected_exit", "expected_substring", "expected_hex",
		"expected_rows", "expected_min", "expected_exception"},
	"method_args": {"args"},
	"skip":        {"skip_if"},
	"name":        {"spec"},
	"args":        {"entry_args"},
	"platform":    {"skip_if"},
}

func (c *checker) meantField(name string, candidates []string) (string, bool) {
	for _, synonym := range synonyms[name] {
		if slices.Contains(candidates, synonym) {
			return synonym, true
		}
	}
	if slices.Contains(candidates, name+"_b64") {
		return name + "_b64", true
	}
	return c.closest(name, candidates)
}

func (c *checker) unknownField(record *kinds.Record, fields entries, e entry, h holder) {
	candidates := record.Names()
	if h.draft != nil {
		candidates = append(candidates, kinds.Common.Names()...)
		if h.draft.table != nil {
			candidates = append(candidates, kinds.Table.Names()...)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(name string) bool { return fields.find(name) != nil })

	d := diagnostic(codes.UnknownField, e.keyPlace(), "%s has no field `%s`, so it is ignored", h, e.name)
	near, ok := c.meantField(e.name, candidates)
	if e.value != nil && (kinds.IsCheck(e.name) || strings.HasPrefix(e.name, "expect") || ok && (kinds.IsCheck(near) || near == "rows")) {
		d = diagnostic(codes.DroppedCheck, e.keyPlace(), "%s has no field `%s`, so that would not be checked", h, e.name)
	}
	switch {
	case near == "skip_if" && e.name == "platform":
		d.Message += "; to run on some platforms only, write `skip_if: 'platform != \"linux\"'`"
	case ok:
		d = withSuggestion(d, e.name, near)
	case e.value == nil && h.draft == nil:
		d.Message += "; if it is the rest of the text before it, put that text in quotes"
	}
	c.report(d)
}
