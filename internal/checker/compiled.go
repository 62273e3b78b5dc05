package checker

import (
	"cmp"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// compiledSpec reads schema 0.1 or 0.2 JSON.
func (c *checker) compiledSpec() {
	root, problem := grammar.ParseJSON(c.file, source.Span{End: len(c.file.Text)})
	if problem != nil {
		c.reportUnreadable(*problem)
		c.spec.Problems = c.takeProblems()
		return
	}
	var top entries
	list := root
	for _, pair := range root.Pairs {
		if pair.Key.Text == "invariants" {
			list = pair.Value
		} else {
			c.lint(c.file, pair.Value)
			top = append(top, pairEntry(c.file, pair))
		}
	}
	c.duplicateKeys(c.file, root.Pairs)
	start := place{c.file, source.Span{Start: root.Span.Start, End: root.Span.Start + 1}}
	readable := c.schemaVersion(top, start)
	if readable {
		c.compiledHeader(top, start)
	}
	c.spec.Problems = c.takeProblems()
	if !readable {
		return
	}

	for _, item := range list.Items {
		c.compiledInvariant(item)
	}
	if len(list.Items) == 0 {
		c.reportf(codes.NoInvariants, start, "this spec checks nothing: it has no list of `invariants`, or an empty one")
	}
}

func (c *checker) schemaVersion(top entries, start place) (readable bool) {
	version := top.find("schema_version")
	switch {
	case version == nil:
		c.reportUnreadable(diagnostic(codes.NotASpec, start, "this JSON is not a compiled spec: it has no `schema_version`"))
	case version.value != "0.1" && version.value != "0.2":
		c.reportUnreadable(diagnostic(codes.NotASpec, version.place(),
			`schema_version %s is not one that this zsdl reads: "0.1" or "0.2"`, value.JSON(version.value)))
	default:
		return true
	}
	return false
}

func (c *checker) compiledHeader(top entries, start place) {
	for _, e := range top {
		if e.name != "schema_version" {
			c.spec.Document.Set(e.name, e.value)
		}
	}
	spec.SetDocument(c.spec, c.spec.Document)
	section := func(name string) entries {
		if top.mapping(name) == nil {
			c.reportf(codes.MissingHeader, start, "this compiled spec has no `%s` object", name)
			return nil
		}
		return top.find(name).members()
	}
	section("provenance")
	if identity := section("identity"); identity != nil {
		at := top.find("identity").keyPlace()
		c.spec.Name = c.compiledText(identity, "canonical_name", "spec", at)
		c.spec.Versions = c.compiledText(identity, "spec_for_versions", "version", at)
	}
	if library := section("library"); library != nil {
		c.compiledLibrary(library, top.find("library").keyPlace())
		c.bindBlocks(top)
		c.bindings(top, library.given("implementations"))
	}
}

// compiledText returns a required string field, after checking it as the header field headerName.
func (c *checker) compiledText(fields entries, name, headerName string, owner place) string {
	if e := fields.find(name); e != nil {
		c.field(kinds.Header.Field(headerName), *e)
		return e.text()
	}
	c.reportf(codes.MissingHeader, owner, "`%s` is missing here", name)
	return ""
}

func (c *checker) compiledLibrary(fields entries, at place) {
	for _, e := range fields {
		field := kinds.Header.Field(e.name)
		if field != nil && e.name != "backend" {
			c.field(field, e)
		}
	}
	library := libraryOptions(fields)
	name, nameField := cmp.Or(fields.text("backend"), kinds.Ctypes.Name), "module_name"
	if name == kinds.CLI.Name && fields.text("command") == "node" && fields.text("module_name") != "" {
		name = kinds.NodeModule.Name
	}
	library.Backend = kinds.LookupBackend(name)
	if library.Backend == nil {
		c.backend(*fields.find("backend"))
	} else {
		nameField = library.Backend.NameKey
	}
	library.Name = fields.text(nameField)
	if patterns, _ := fields.getOr(nameField, nil).(value.List); len(patterns) > 0 && library.Backend == kinds.Ctypes {
		library.Name, library.OtherNames = value.Str(patterns[0]), value.Strings(patterns[1:])
	}
	if library.Name == "" || library.Backend == nil {
		c.reportf(codes.MissingHeader, at, "`library` needs a known `backend` with its `%s`", nameField)
		library.Backend = nil
	}
	c.spec.Library = library
	if implementations := fields.given("implementations"); implementations != nil {
		c.implementations(*implementations)
	}
}

func (c *checker) compiledInvariant(node *grammar.Node) {
	c.lint(c.file, node)
	written := nodeEntry(c.file, "invariants", node).members()
	origin := spec.Origin{File: c.file, Span: node.Span, Head: source.Span{Start: node.Span.Start, End: node.Span.Start + 1}}
	id := written.text("id")
	if id == "" {
		c.reportf(codes.MissingField, place{c.file, origin.Head}, "an invariant is an object with an `id`, a `kind` and a `spec`")
		c.addPlaceholder("", origin)
		return
	}
	origin.Head = written.find("id").node.Span
	if c.tooMany(max(len(written), written.mapping("spec").Len()), "field", place{c.file, origin.Head}) {
		c.addPlaceholder(id, origin)
		return
	}

	d := draft{id: id, origin: origin, owner: place{c.file, origin.Head}}
	if fields := written.given("spec"); fields != nil {
		d.fields = fields.members()
		if written.mapping("spec") == nil {
			c.reportf(codes.WrongType, fields.place(), "`spec` must be an object of the kind's fields")
		}
	}
	for _, e := range written {
		if e.name == "rfc_reference" {
			e.name = "rfc"
		}
		// The schema lets `arg_types` stand beside `spec` too.
		if isCommonField(e.name) || e.name == "arg_types" && d.fields.find(e.name) == nil {
			d.fields.set(e)
		} else {
			c.strayKey(e, kinds.Lookup(written.text("kind")))
		}
	}
	c.invariant(d)
}

// strayKey reports a key beside `spec` that looks misplaced or misspelt. Other unknown keys are allowed, because other
// tools may keep their own notes there.
func (c *checker) strayKey(e entry, kind *kinds.Kind) {
	known := []string{"id", "kind", "description", "category", "rfc_reference", "skip_if", "spec", "arg_types"}
	if slices.Contains(known, e.name) {
		return
	}
	if kind != nil && kind.Field(e.name) != nil {
		c.reportf(codes.UnknownField, e.keyPlace(), "`%s` is ignored here; it belongs inside `spec`", e.name)
		return
	}
	if near, ok := c.closest(e.name, known); ok {
		c.report(withSuggestion(diagnostic(codes.UnknownField, e.keyPlace(), "an invariant has no key `%s`, so it is ignored", e.name),
			e.name, near))
	}
}
