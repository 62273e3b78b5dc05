package checker

import (
	"path/filepath"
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

// annotationKey names a section that other tools write and that ZSDL ignores.
const annotationKey = "synthesis"

var sectionNames = sync.OnceValue(func() []string { return slices.Concat(kinds.Header.Names(), kinds.Sections.Names()) })

// header checks the header and the doc sections, and compiles them into the spec's Document. Errors in the header
// become the spec's Problems, and errors in other blocks are added to those blocks' faults.
func (c *checker) header(blocks []*block) {
	var top entries
	var unknown []*block
	present := map[string]bool{annotationKey: true}
	for _, b := range blocks {
		field := kinds.Header.Field(b.name)
		if field == nil {
			field = kinds.Sections.Field(b.name)
		}
		c.problems = b.faults
		switch {
		case b.Kind != grammar.SectionBlock || b.name == annotationKey || b.overridden:
		case b.isBad():
			present[b.name] = true
		case c.nestedHeader(b, present):
			b.part = headerPart
		case field == nil:
			unknown = append(unknown, b)
		default:
			present[b.name] = true
			top = append(top, c.headerEntry(b, field))
		}
		b.faults = c.takeProblems()
		if b.part == headerPart {
			c.spec.Problems = append(c.spec.Problems, b.faults...)
		}
	}

	absent := slices.DeleteFunc(slices.Clone(sectionNames()), func(name string) bool { return present[name] })
	for _, b := range unknown {
		c.problems = b.faults
		c.unknownBlock(b, absent)
		b.faults = c.takeProblems()
	}
	c.identify(top)
	c.library(top)
	spec.SetDocument(c.spec, c.document(top))
	c.bindings(top, top.given("implementations"))
	c.requireHeader(absent, unknown)
	c.spec.Problems = append(c.spec.Problems, c.takeProblems()...)
}

func (c *checker) headerEntry(b *block, field *kinds.Field) entry {
	e := pairEntry(c.file, grammar.Pair{Key: b.Key, Value: b.Value})
	_, isNumber := value.Float(e.value)
	if isNumber && (e.name == "version" || e.name == "min_version_prefix") {
		d := diagnostic(codes.SurprisingScalar, e.place(), "YAML reads the version `%s` as the number %s; put it in quotes",
			e.written(), value.Str(e.value))
		d.Fix = quoteFix(e, true)
		c.report(d)
		e.value = e.written()
	}
	c.field(field, e)
	switch e.name {
	case "provenance":
		c.provenance(e)
	case "error_model":
		c.errorModelKeys(e)
	}
	return e
}

func (c *checker) provenance(e entry) {
	members := e.members()
	for _, member := range members {
		if field := kinds.Provenance.Field(member.name); field != nil {
			c.field(field, member)
			continue
		}
		near, ok := c.closest(member.name, []string{"derived_from", "not_derived_from"})
		if ok && members.find(near) == nil {
			d := diagnostic(codes.UnknownField, member.keyPlace(), "`%s` is not a usual key of `provenance`", member.name)
			c.reportUnknown(d, member.name, []string{near}, "")
		}
	}
}

func (c *checker) identify(top entries) {
	c.spec.Name, c.spec.Versions = top.text("spec"), top.text("version")
	base := filepath.Base(c.file.Name)
	stem := fileStem(base)
	if c.spec.Name == "" || c.spec.Name == stem || !strings.HasSuffix(base, ".zsdl") {
		return
	}
	// Specs in different folders may share a file name, so a name that includes the folder's is fine.
	folder, err := filepath.Abs(filepath.Dir(c.file.Name))
	if err == nil && holdsWords(c.spec.Name, filepath.Base(folder)) {
		return
	}
	name := top.find("spec")
	d := diagnostic(codes.NameMismatch, name.place(), "the spec is named `%s`, but its file is named for `%s`", c.spec.Name, stem)
	d.Fix = replaceFix("Name the spec `"+stem+"`", name.node.Span, value.Scalar(stem), false)
	c.report(d)
}

func holdsWords(name, words string) bool {
	joined := strings.NewReplacer("-", "_", ".", "_")
	return strings.Contains("_"+joined.Replace(name)+"_", "_"+joined.Replace(words)+"_")
}

func fileStem(base string) string {
	return strings.TrimSuffix(strings.TrimSuffix(base, filepath.Ext(base)), ".zspec")
}

// nestedHeader reports header fields that are wrongly nested in a block. It marks them as present, so that they are not
// also reported as missing.
func (c *checker) nestedHeader(b *block, present map[string]bool) bool {
	isRequired := func(p grammar.Pair) bool { return p.Key.Text == "spec" || p.Key.Text == "backend" }
	if b.part != anywhere && b.name != "spec" || !slices.ContainsFunc(b.Value.Pairs, isRequired) {
		return false
	}
	var names []string
	for _, pair := range b.Value.Pairs {
		name := pair.Key.Text
		if kinds.Header.Field(name) != nil && (name == b.name || !c.hasBlock(name)) {
			names = append(names, name)
			present[name] = true
		}
	}
	if len(names) == 0 {
		return false
	}
	present[b.name] = true
	d := diagnostic(codes.NestedHeader, place{c.file, b.Key.Span},
		"header fields stand at the top level, not under `%s:`; unindent %s", b.name, listing(names, "and"))
	d.Fix = c.unindentFix(b)
	c.report(d)
	return true
}

func (c *checker) hasBlock(name string) bool {
	_, ok := c.blockIndex[name]
	return ok
}

func (c *checker) unindentFix(b *block) *source.Fix {
	between := c.file.Text[b.Key.Span.End:b.Value.Span.Start]
	if b.Value.Style != grammar.BlockStyle || strings.Trim(between, ": \r\n") != "" {
		return nil
	}
	indent := strings.Repeat(" ", c.file.Position(b.Value.Span.Start).Column-c.file.Position(b.Span.Start).Column)
	return replaceFix("Move the fields to the top level", b.Span, strings.ReplaceAll(c.file.Slice(b.Value.Span), "\n"+indent, "\n"), true)
}

func (c *checker) requireHeader(absent []string, unknown []*block) {
	for _, field := range kinds.Header.Fields {
		if !field.Required || !slices.Contains(absent, field.Name) {
			continue
		}
		code := codes.MissingHeader
		d := diagnostic(code, c.topOfFile(), "the header has no `%s`; add `%s`", field.Name, c.headerLine(field.Name))
		d.Fix = c.insertHeaderFix(field.Name)
		for _, b := range unknown {
			if _, ok := c.meantField(b.name, []string{field.Name}); ok {
				d = diagnostic(code, place{c.file, b.Key.Span}, "the header has no `%s`; is `%s` meant to be it?", field.Name, b.name)
				d.Fix = renameFix(place{c.file, b.Key.Span}, b.name, field.Name)
			}
		}
		c.report(d)
	}
}

// headerLine suggests a line for a missing header field.
func (c *checker) headerLine(name string) string {
	subject := c.spec.Name
	if subject == "" {
		subject = fileStem(filepath.Base(c.file.Name))
	}
	switch name {
	case "spec":
		return "spec: " + value.Scalar(subject)
	case "version":
		return `version: ">=0"`
	case "backend":
		return "backend: " + c.likelyBackend().Name + "(" + subject + ")"
	}
	return "provenance: {derived_from: [], not_derived_from: []}"
}

func (c *checker) likelyBackend() *kinds.Backend {
	for _, b := range c.tree.Blocks {
		for _, pair := range b.Value.Pairs {
			kind := kinds.Lookup(pair.Value.Text)
			if kind != nil && pair.Key.Text == "kind" {
				return backendsOf(kind)[0]
			}
		}
	}
	return kinds.PythonModule
}

// insertHeaderFix adds a field before the first block that should follow it.
func (c *checker) insertHeaderFix(name string) *source.Fix {
	rank := func(key string) int {
		return slices.IndexFunc(kinds.Header.Fields, func(f kinds.Field) bool { return f.Name == key })
	}
	newline := c.file.Newline()
	line := strings.NewReplacer(": {", ":"+newline+"  ", ", ", newline+"  ", "}", "").Replace(c.headerLine(name))
	at, text := 0, line+newline
	for i, b := range c.tree.Blocks {
		if c.file.Position(b.Span.Start).Column != 1 {
			return nil
		}
		before := rank(b.Key.Text)
		if before < 0 || before > rank(name) {
			if i == 0 {
				at = b.Span.Start
			}
			break
		}
		at, text = c.file.Line(c.file.LineAt(b.Span.End)).End, newline+line
	}
	// The backend is only a guess, and it decides which code a run loads, so that fix is not safe.
	return replaceFix("Add `"+name+"`", source.Span{Start: at, End: at}, text, name != "backend")
}
