// Package manual writes the tables of kinds and codes as Markdown, for hovers,
// `zsdl explain` and the reference pages. Entries use lists and no tables, so
// that they read well unrendered.
package manual

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

const additionNote = "The Theseus tools cannot run it."

// Kind returns the entry of a kind: when it passes, its fields and an example.
func Kind(kind *kinds.Kind) string {
	var backends []string
	for _, backend := range kinds.Backends {
		if backend.Runs&kind.On != 0 {
			backends = append(backends, backend.Name)
		}
	}
	return paragraphs(
		"### `"+kind.Name+"`",
		kind.Doc,
		sentences("Runs on "+series(backends, "and")+".", when(kind.Addition, additionNote)),
		Fields(&kind.Record),
		fenced(Example(kind)),
	)
}

// Example returns a whole spec, to be named example.zspec.zsdl, whose one
// invariant is of that kind and passes.
func Example(kind *kinds.Kind) string {
	example := kind.Example
	return paragraphs(
		"spec: example\nversion: \">=0\"\nbackend: "+example.Backend+"\nprovenance: {derived_from: [the manual]}",
		example.Header,
		"invariant example.one:\n  kind: "+kind.Name+"\n  "+strings.ReplaceAll(example.Fields, "\n", "\n  "),
	)
}

// Field returns the entry of one key.
func Field(field *kinds.Field) string {
	if field.Example == "" { // It is a key of a free-form section, whose type may be recursive.
		return paragraphs(fmt.Sprintf("`%s` (%s)", field.Name, facts(field)), field.Doc)
	}
	return paragraphs(
		fmt.Sprintf("`%s` (%s)", field.Name, facts(field)),
		sentences(field.Doc, when(field.Alias != "", "It can also be spelt `"+field.Alias+"`."), when(field.Addition, additionNote)),
		inner(field.Type, ""),
		fenced(field.Name+": "+field.Example),
	)
}

// Backend returns the entry of a backend, with the kinds that it runs.
func Backend(backend *kinds.Backend) string {
	var names []string
	for _, kind := range backend.Kinds() {
		names = append(names, kind.Name)
	}
	return paragraphs(
		"### `"+signature(backend)+"`",
		sentences(backend.Doc, when(backend.Addition, additionNote)),
		"Runs "+series(names, "and")+".",
	)
}

func signature(backend *kinds.Backend) string { return backend.Name + "(" + backend.Argument + ")" }

// Code returns the entry of a diagnostic, with a spec that gets it and one that does not.
func Code(code *codes.Code) string {
	summary := fmt.Sprintf("**%s**: %s", code.Severity, code.Summary)
	return paragraphs(
		"### `"+code.Name+"`",
		summary,
		code.Doc,
		when(code.Bad != "", paragraphs("This spec gets it:", fenced(code.Bad), "This one does not:", fenced(code.Good))),
	)
}

// Fields lists the fields of a record, and those of the records inside them.
func Fields(r *kinds.Record) string { return record(r, "") }

func record(r *kinds.Record, indent string) string {
	var text strings.Builder
	for i := range r.Fields {
		field := &r.Fields[i]
		names := "`" + field.Name + "`" + when(field.Alias != "", " or `"+field.Alias+"`")
		fmt.Fprintf(&text, "%s- %s (%s%s): %s\n", indent, names, facts(field), when(field.Addition, "; zsdl only"), field.Doc)
		text.WriteString(inner(field.Type, indent+"  "))
	}
	for _, group := range r.OneOf {
		fmt.Fprintf(&text, "%s- Give exactly one of %s.\n", indent, series(group, "and"))
	}
	return text.String()
}

// inner lists the fields of the mappings that a value of type t holds.
func inner(t *kinds.Type, indent string) string {
	switch {
	case t.Record != nil:
		return record(t.Record, indent)
	case t.Elem != nil:
		return inner(t.Elem, indent)
	}
	var text strings.Builder
	for _, option := range t.Options {
		text.WriteString(inner(option, indent))
	}
	return text.String()
}

func facts(field *kinds.Field) string {
	return typeName(field.Type) + when(field.Required, "; required")
}

func typeName(t *kinds.Type) string {
	switch {
	case t == kinds.ResultType:
		return "a C type"
	case t.Elem == kinds.ArgumentType:
		return "a list of C types"
	case t.Form == kinds.Choice:
		return series(t.Choices, "or")
	case t.Form == kinds.List && t.Elem.Form == kinds.Struct:
		return "a list of mappings"
	}
	return t.String()
}

// series joins names as code: "`a`, `b` and `c`".
func series(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return "`" + names[0] + "`"
	}
	return "`" + strings.Join(names[:last], "`, `") + "` " + conjunction + " `" + names[last] + "`"
}

func fenced(spec string) string { return "```yaml\n" + strings.TrimRight(spec, "\n") + "\n```" }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func sentences(parts ...string) string { return joinPresent(parts, " ") }

// paragraphs ends with one line break.
func paragraphs(parts ...string) string { return joinPresent(parts, "\n\n") + "\n" }

func joinPresent(parts []string, separator string) string {
	var present []string
	for _, part := range parts {
		if part != "" {
			present = append(present, strings.TrimRight(part, "\n"))
		}
	}
	return strings.Join(present, separator)
}
