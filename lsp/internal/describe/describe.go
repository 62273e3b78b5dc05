// Package describe writes the Markdown that hovering over a spec's own text shows.
package describe

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// longestValue is how many bytes of a value are shown.
const longestValue = 1000

// Invariant shows an invariant as a block with every field written out.
func Invariant(invariant *spec.Invariant) string {
	lines := []string{"invariant " + invariant.ID + ":"}
	add := func(key string, v value.Value) { lines = append(lines, "  "+key+": "+literal(v)) }
	for _, common := range [][2]string{
		{"description", OwnDescription(invariant)}, {"category", invariant.Category}, {"rfc", invariant.RFC},
		{"skip_if", invariant.SkipIf}, {"kind", invariant.KindName},
	} {
		if common[1] != "" {
			add(common[0], common[1])
		}
	}
	for _, field := range invariant.Fields {
		add(field.Name, field.Plain.JSON)
	}
	return markdown.Block("zsdl", strings.Join(lines, "\n"))
}

// OwnDescription returns the description that the author wrote, and not the default, which only repeats the kind and the id.
func OwnDescription(invariant *spec.Invariant) string {
	if invariant.Description == invariant.KindName+": "+invariant.ID {
		return ""
	}
	return invariant.Description
}

// Row shows the invariant that a row becomes, or "" if it is too broken to be one.
func Row(row *spec.Invariant) string {
	if row.Placeholder {
		return ""
	}
	return markdown.Paragraphs("This row is the invariant "+markdown.Code(row.ID)+".", Invariant(row))
}

// Table names the invariants that a table becomes.
func Table(rows []*spec.Invariant) string {
	first, last := markdown.Code(rows[0].ID), markdown.Code(rows[len(rows)-1].ID)
	if len(rows) == 1 {
		return "A table of one invariant, " + first + "."
	}
	return fmt.Sprintf("A table of %d invariants, from %s to %s.", len(rows), first, last)
}

// Constant shows the value and the description at a constant's definition.
func Constant(definition *site.Site) string {
	constant, description := definition.Constant()
	if constant == nil {
		return markdown.Quote(description)
	}
	return markdown.Paragraphs(markdown.Block("zsdl", definition.Node.Text+": "+literal(value.FromNode(constant).JSON)),
		markdown.Quote(description))
}

// Alias shows the value that an alias stands for.
func Alias(alias *grammar.Node) string {
	if alias.Resolved() == alias {
		return ""
	}
	return markdown.Block("zsdl", "&"+alias.Text+" "+literal(value.FromNode(alias).JSON))
}

// Tag says what one of the language's own tags means.
func Tag(name string) string {
	for _, tag := range site.Tags {
		if tag.Name == name {
			return markdown.Code(name) + ": " + tag.Doc
		}
	}
	return ""
}

func literal(v value.Value) string { return phrase.Shorten(site.Spelling(v), longestValue) }
