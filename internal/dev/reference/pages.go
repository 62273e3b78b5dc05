package main

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
)

// page collects Markdown, a paragraph at a time.
type page struct{ strings.Builder }

func newPage(table, title string) *page {
	p := &page{}
	p.add("<!-- Generated from "+table+" by `make generate`. Edit that, not this. -->", "# "+title)
	return p
}

func (p *page) add(paragraphs ...string) {
	for _, paragraph := range paragraphs {
		if p.Len() > 0 {
			p.WriteString("\n")
		}
		p.WriteString(strings.TrimRight(paragraph, "\n") + "\n")
	}
}

// table adds a table with a row for each item.
func table[T any](p *page, headings []string, items []T, cells func(T) []string) {
	row := func(cells []string) string {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(cell, "|", `\|`)
		}
		return "| " + strings.Join(cells, " | ") + " |\n"
	}
	text := row(headings) + strings.Repeat("|---", len(headings)) + "|\n"
	for _, item := range items {
		text += row(cells(item))
	}
	p.add(text)
}

func link(name string) string { return fmt.Sprintf("[`%s`](#%[1]s)", name) }

func kindsPage() string {
	p := newPage("internal/lang/kinds", "Kinds and fields")
	p.add("This page lists every key that a spec can have. [The language](language.md) says how they fit together, and `zsdl explain " +
		"KIND` prints one entry. \"zsdl only\" marks what the Theseus tools cannot run. Each example is a whole spec that passes.")
	table(p, []string{"Kind", "What it does"}, kinds.All, func(kind *kinds.Kind) []string { return []string{link(kind.Name), kind.Doc} })

	for _, section := range []struct {
		title  string
		record *kinds.Record
	}{
		{"The header", &kinds.Header},
		{"Provenance", &kinds.Provenance},
		{"Doc sections", &kinds.Sections},
		{"Fields of every invariant", &kinds.Common},
		{"The `call:` shorthand", &kinds.Shorthand},
		{"Fields of a table", &kinds.Table},
	} {
		p.add("## "+section.title, manual.Fields(section.record))
	}

	p.add("## Backends")
	for _, backend := range kinds.Backends {
		p.add(manual.Backend(backend))
	}
	p.add("## Kinds")
	for _, kind := range kinds.All {
		p.add(manual.Kind(kind))
	}

	p.add("## C types")
	mark := map[bool]string{true: "yes"}
	table(p, []string{"Type", "Meaning", "In `arg_types`", "As `restype`", "zsdl only"}, kinds.CTypes, func(t kinds.CType) []string {
		return []string{"`" + t.Name + "`", t.Doc, mark[t.Argument], mark[t.Result], mark[t.Addition]}
	})
	p.add("## Arguments in a C chain", "An argument of a step can be a mapping with these keys.", manual.Fields(&kinds.CReference))
	return p.String()
}

func diagnosticsPage() string {
	p := newPage("internal/lang/codes", "Diagnostics")
	p.add("This page lists everything that `zsdl check` reports. An error means that something cannot run, or that a check would be " +
		"lost. A warning means that it runs, but is probably not what you meant. A code keeps its name and its meaning in every " +
		"release, and `zsdl explain CODE` prints its entry.")
	p.add("To change a code's severity, use `[rules]` in [zsdl.toml](commands.md#zsdltoml). To silence it in one place, use a comment: " +
		"see " + link(codes.BadIgnore.Name) + ".")
	table(p, []string{"Code", "Severity", "Meaning"}, codes.All, func(code *codes.Code) []string {
		return []string{link(code.Name), string(code.Severity), code.Summary}
	})
	p.add("## Codes", "Each example is checked under the name `example.zspec.zsdl`.")
	for _, code := range codes.All {
		p.add(manual.Code(code))
	}
	return p.String()
}
