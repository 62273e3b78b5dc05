package rewrite

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// Fixes returns the editor's own fixes for a diagnostic in the spec's file. The checker does not offer these, since they
// need a choice or more typing from the author.
func Fixes(root *site.Site, d source.Diagnostic) []source.Fix {
	at := root.At(min(d.Span.Start+1, d.Span.End))
	switch {
	case at.Parent == nil:
	case d.Code == codes.MissingField.Name && d.Fix == nil:
		return missingFields(at, d)
	case d.Code == codes.UnknownBlock.Name && at.IsKey() && at.Parent.Parent != nil && site.Keyword(at.Node) != "":
		return []source.Fix{{Title: "Move it to the first column", Edits: Outdent(d.File, d.File.LineAt(d.Span.Start))}}
	case d.Code == codes.SurprisingScalar.Name:
		if edit, ok := literal(d.File, at); ok {
			return []source.Fix{{Title: "Change to `" + phrase.Brief(edit.Text) + "`", Edits: []source.Edit{edit}}}
		}
	case d.Code == codes.RowLength.Name:
		return splitCells(at, d)
	}
	return nil
}

var quotedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`(\\w+)`") })

// missingFields offers each field that the message asks for.
func missingFields(at *site.Site, d source.Diagnostic) (fixes []source.Fix) {
	_, needs, _ := strings.Cut(d.Message, " needs ")
	holder := at
	if at.Role == site.BlockKey {
		for holder = range at.Parent.Within(source.Span{Start: at.Node.Span.End, End: len(d.File.Text)}) {
			if holder.Role == site.Block {
				break
			}
		}
	}
	for holder.Parent != nil && (holder.Records == nil || holder.Node.Kind == grammar.ScalarNode) {
		holder = holder.Parent
	}
	for _, match := range quotedName().FindAllStringSubmatch(needs, -1) {
		name := match[1]
		if holder.Declared(name) != nil && holder.Alias == nil && holder.Lookup(name) == nil {
			if edit, ok := addField(d.File, holder, name+": "); ok {
				fixes = append(fixes, source.Fix{Title: "Add `" + name + "`", Edits: []source.Edit{edit}})
			}
		}
	}
	return fixes
}

// addField is like AddEntry, but for a row it adds the field to the mapping after the last cell.
func addField(file *source.File, holder *site.Site, entry string) (source.Edit, bool) {
	cells := holder.Node.Items
	switch {
	case holder.Role != site.Row || len(cells) == 0:
		return AddEntry(file, holder.Node, entry)
	case len(cells) > len(holder.Scope.Columns):
		return AddEntry(file, cells[len(cells)-1], entry)
	}
	end := cells[len(cells)-1].Span.End
	return source.Edit{Span: source.Span{Start: end, End: end}, Text: ", {" + entry + "}"}, holder.Node.Style == grammar.FlowStyle
}

// rejoined extends a scalar's span over the following items until isWhole accepts the text. YAML ends unquoted text at a
// comma, which splits a call such as `f(1, 2)`.
func rejoined(file *source.File, at *site.Site, isWhole func(text string) bool) (source.Span, bool) {
	const mostParts = 50
	parts := []*grammar.Node{at.Node}
	if at.Key == nil && at.Parent.Node.Style == grammar.FlowStyle {
		parts = at.Parent.Node.Items[at.Index:]
	}
	for _, part := range parts[:min(len(parts), mostParts)] {
		span := (source.Span{Start: at.Node.Span.Start, End: part.Span.End})
		if at.Alias == nil && isWhole(file.Slice(span)) {
			return span, true
		}
	}
	return source.Span{}, false
}

// literal turns a value that is written as in Python into ZSDL.
func literal(file *source.File, at *site.Site) (source.Edit, bool) {
	var spelt string
	span, ok := rejoined(file, at, func(text string) bool {
		path, problem := expr.ParsePath("f(" + strings.Replace(text, "undefined", "None", 1) + ")")
		if problem != nil || len(path) != 2 || len(path[1].Args) != 1 || path[1].HasDict() {
			return false
		}
		v := path[1].Args[0]
		switch v.(type) {
		case nil, value.Tuple, value.Bytes:
			spelt = value.Source(value.Encode(v).JSON)
		}
		return spelt != "" && (text == "undefined" || !strings.Contains(text, "undefined"))
	})
	return source.Edit{Span: span, Text: spelt}, ok
}

// splitCells fixes the calls and tuples that YAML has split into several cells at their commas.
func splitCells(at *site.Site, d source.Diagnostic) []source.Fix {
	table := at
	for table.Parent.Parent != nil {
		table = table.Parent
	}
	fix, done := source.Fix{}, 0
	for cell := range table.All() {
		isSplit := cell.Parent.Role == site.Row && cell.Node.Style == grammar.PlainStyle && cell.Node.Span.Start >= done &&
			strings.Count(cell.Node.Text, "(") > strings.Count(cell.Node.Text, ")")
		if !isSplit || at.Scope.Row != nil && cell.Scope.Row != at.Scope.Row {
			continue
		}
		edit, ok := literal(d.File, cell)
		if !ok {
			edit.Span, ok = rejoined(d.File, cell, func(text string) bool { return strings.Count(text, "(") == strings.Count(text, ")") })
			edit.Text = singleQuoted(d.File.Slice(edit.Span))
		}
		if ok {
			fix.Edits, done = append(fix.Edits, edit), edit.Span.End
		}
	}
	if fix.Edits == nil {
		return nil
	}
	fix.Title = "Write the tuple with `!tuple`"
	if slices.ContainsFunc(fix.Edits, func(e source.Edit) bool { return e.Text[0] == '\'' }) {
		fix.Title = "Put the call in single quotes"
	}
	return []source.Fix{fix}
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// outcomeKeys pairs the ways to expect a value with the ways to expect an exception.
var outcomeKeys = map[string]string{"eq": "raises", "raises": "eq", "expected": "expected_exception", "expected_exception": "expected"}

// Switch changes an invariant from expecting the value at a site to expecting an exception, or the reverse. It also returns
// the new key, whose value is the given text.
func Switch(file *source.File, at *site.Site, text string) (key string, edits []source.Edit) {
	if at.Field == nil || at.Alias != nil || at.Scope.Has("expected_message") || at.Scope.Has("tolerance") {
		return "", nil
	}
	key, scope := outcomeKeys[at.Field.Name], at.Scope
	isOwn := at.Parent.Role == site.Overrides || at.Parent.Role == site.Block && !scope.IsTable
	switch {
	case key == "":
	case isOwn:
		edits = []source.Edit{{Span: source.Span{Start: at.Key.Span.Start, End: at.Node.Span.End}, Text: key + ": " + text}}
	case at.Parent.Role == site.Row && scope.Has("call") && !scope.Has(key):
		if added, ok := addField(file, at.Parent, key+": "+text); ok {
			edits = []source.Edit{{Span: at.Node.Extent(), Text: "null"}, added}
		}
	}
	if edits == nil || scope.Has("call") || scope.Kind != nil && scope.Kind.Field(key) != nil {
		return key, edits
	}
	other := map[string]string{"python_call_eq": "python_call_raises", "python_call_raises": "python_call_eq"}
	kind := scope.Lookup("kind")
	if !scope.IsTable && kinds.Lookup(other[site.Text(kind)]) != nil &&
		scope.Block.Span.Contains(kind.Span.Start) {
		return key, append(edits, source.Edit{Span: kind.Span, Text: other[kind.Text]})
	}
	return "", nil
}
