package checker

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// rowsFrom adds a row for each line of a JSONL corpus.
func (c *checker) rowsFrom(t *table, from entry) {
	corpus, err := c.read(from.text())
	hasLines := false
	if err == nil {
		for line := range casefile.Lines(corpus) {
			c.problems, hasLines = slices.Clip(t.problems), true
			c.corpusRow(t, corpus, line)
		}
	}
	if hasLines {
		return
	}
	c.problems = slices.Clip(t.problems)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.reportUnreadable(diagnostic(codes.BadCorpus, from.place(),
			"the corpus %s does not exist; its path is relative to the spec", from.text()))
	case err != nil:
		c.reportUnreadable(diagnostic(codes.BadCorpus, from.place(), "cannot read the corpus: %v", err))
	default:
		c.reportf(codes.BadCorpus, from.place(), "the corpus %s has no cases", from.text())
	}
	c.addPlaceholder("", spec.Origin{File: c.file, Span: from.place().span, Head: from.place().span, Block: t.Block})
}

func (c *checker) corpusRow(t *table, corpus *source.File, line casefile.Line) {
	origin := spec.Origin{File: corpus, Span: line.Span, Head: line.Span, Block: t.Block}
	if line.Problem != nil {
		c.reportUnreadable(*line.Problem)
		c.addPlaceholder("", origin)
		return
	}
	if c.tooMany(len(line.Node.Pairs), "field", place{corpus, line.Span}) {
		c.addPlaceholder("", origin)
		return
	}
	given := t.scratch[:0]
	for _, pair := range line.Node.Pairs {
		given = append(given, pairEntry(corpus, pair))
	}
	t.scratch = given
	if given.given(t.idColumn) == nil {
		c.reportf(codes.MissingField, place{corpus, line.Span}, "this case has no `%s`", t.idColumn)
		c.addPlaceholder("", origin)
		return
	}

	d := c.rowDraft(t, given, origin, "")
	d.owner = place{corpus, d.origin.Head}
	if kind := kinds.Lookup(d.fields.text("kind")); kind != nil {
		d.dropOverriddenAlternatives(kind)
		c.namedArguments(kind, &d)
	}
	c.caseNotes(&d)
	c.invariant(d)
}

// dropOverriddenAlternatives drops a shared field if the row gives an alternative to it, such as `accepts` in a table
// that `rejects`.
func (d *draft) dropOverriddenAlternatives(kind *kinds.Kind) {
	for _, group := range kind.OneOf {
		if slices.ContainsFunc(d.fields, func(e entry) bool { return !e.shared && slices.Contains(group, e.name) }) {
			d.fields = slices.DeleteFunc(d.fields, func(e entry) bool { return e.shared && slices.Contains(group, e.name) })
		}
	}
}

// namedArguments turns the keys that name the function's parameters into `args`.
func (c *checker) namedArguments(kind *kinds.Kind, d *draft) {
	function := d.fields.text("function")
	parameters := c.spec.Parameters(function)
	if len(parameters) == 0 || kind.Field("args") == nil {
		return
	}
	var named entries
	var absent []string
	for _, parameter := range parameters {
		name := parameter.Text("name")
		// A corpus saved before these became fields may use them as parameter names. If a line has no `args`, that is
		// what they mean.
		isOlder := (name == "kwargs" || name == "printed" || name == "any_of") && d.fields.given("args") == nil &&
			(kind.Name == "outcome" || kind.Field(name) == nil)
		if d.fields.find(name) == nil || !isOlder && (kind.Field(name) != nil || casefile.IsReserved(name)) {
			absent = append(absent, name)
			continue
		}
		e, _ := d.fields.take(name)
		named = append(named, e)
	}

	args := d.fields.given("args")
	switch {
	case args != nil && len(named) == 0:
		items := args.items()
		if !args.shared && len(items) > 0 {
			*args = c.argumentList(items, parameters, args.place())
		}
	case args != nil && !args.shared:
		c.exclusive(args, &named[0], "both give arguments; keep one")
	case len(absent) > 0:
		c.reportAbsentParameter(*d, function, absent[0])
	default:
		d.fields.set(c.argumentList(named, parameters, place{d.origin.File, d.origin.Span}))
	}
}

func (c *checker) reportAbsentParameter(d draft, function, name string) {
	problem := diagnostic(codes.MissingField, d.owner, "this case gives neither `args` nor `%s`, a parameter of `%s`", name, function)
	if casefile.IsReserved(name) {
		problem.Message = "this case needs `args`: the parameter `" + name + "` has the name of a field, so it cannot be given by name"
	}
	c.report(problem)
}

// argumentList builds `args` from a line's values. Where a parameter is declared as bytes, text is read as escaped
// bytes.
func (c *checker) argumentList(items entries, parameters []*value.Map, at place) entry {
	node := &grammar.Node{Kind: grammar.SequenceNode, Style: grammar.FlowStyle, Span: at.span, Items: make([]*grammar.Node, len(items))}
	values := make(value.List, len(items))
	for i, item := range items {
		if i < len(parameters) && parameters[i].Text("type") == "bytes" && !item.shared && casefile.IsText(item.node) {
			if problem := casefile.MarkAsBytes(item.file, item.node); problem != nil {
				c.reportf(codes.BadBytes, item.place(), "%s", problem.Message)
			}
			item.value = value.FromNode(item.node).JSON
		}
		node.Items[i], values[i] = item.node, item.value
		if item.shared {
			// The item's own node is in the spec, but all the nodes of a list must be in one file.
			node.Items[i] = &grammar.Node{Kind: grammar.ScalarNode, Style: grammar.JSONStyle, Span: at.span}
		}
	}
	return entry{name: "args", value: values, file: at.file, node: node}
}

// caseNotes keeps `source` and `note` as `notes` in a kind that has no such fields.
func (c *checker) caseNotes(d *draft) {
	kind := kinds.Lookup(d.fields.text("kind"))
	var notes entry
	var texts []string
	for i := range kinds.CaseNotes.Fields {
		field := &kinds.CaseNotes.Fields[i]
		if kind != nil && kind.Field(field.Name) != nil {
			continue
		}
		e, ok := d.fields.take(field.Name)
		if ok && e.value != nil {
			c.field(field, e)
			notes, texts = e, append(texts, field.Name+": "+e.text())
		}
	}
	if texts != nil && d.fields.find("notes") == nil {
		notes.name, notes.value = "notes", strings.Join(texts, "; ")
		d.fields.set(notes)
	}
}
