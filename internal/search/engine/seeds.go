package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// Seed is steps that a person wrote. The search takes their calls of the library, and leaves the rest.
type Seed struct {
	// Test names where they come from, or is "".
	Test  string
	Steps []syntax.Stmt
	// Invariant is set for those of the spec.
	Invariant *spec.Invariant
}

// declaredNames stands in for the outline of a library that has none.
func declaredNames(s *spec.Spec) (names []outline.Name) {
	add := func(function string) {
		if !slices.ContainsFunc(names, func(n outline.Name) bool { return n.Name == function }) {
			names = append(names, outline.Name{Symbol: outline.Symbol{Name: function, Kind: outline.Function}, Member: function})
		}
	}
	for _, declared := range spec.Functions(s) {
		add(declared.Name)
	}
	for _, inv := range s.Invariants {
		if inv.KindName == outcome.KindName {
			add(inv.Text("function"))
		}
	}
	return names
}

// seedsOf returns the calls of the spec's invariants, or of an even sample of them.
func seedsOf(s *spec.Spec) (seeds []Seed) {
	const most = 2000
	for i := 0; i < len(s.Invariants); i += 1 + len(s.Invariants)/most {
		seeds = append(seeds, Seed{Invariant: s.Invariants[i], Steps: StatementsOf(s.Invariants[i])})
	}
	return seeds
}

var (
	doctest     = regexp.MustCompile(`(?m)^[ \t]*>>> (.*(?:\n[ \t]*\.\.\. .*)*)`)
	continued   = regexp.MustCompile(`\n[ \t]*\.\.\. `)
	declaration = regexp.MustCompile(`^\s*(const|let|var)\s|;?\s*(//.*)?$`)
)

// examplesIn reads the statements of a doctest, or those on the lines of a comment. It parses them, and runs nothing.
func examplesIn(doc string) (seed Seed) {
	var statements []string
	for _, match := range doctest.FindAllStringSubmatch(doc, -1) {
		statements = append(statements, continued.ReplaceAllString(match[1], "\n"))
	}
	if statements == nil {
		statements = slices.DeleteFunc(strings.Split(doc, "\n"), func(line string) bool { return !strings.Contains(line, "(") })
	}
	for _, text := range statements {
		steps, err := syntax.Parse(strings.TrimSpace(declaration.ReplaceAllString(text, "")), syntax.BareKeys)
		if err == nil {
			seed.Steps = append(seed.Steps, steps.Body...)
		}
	}
	return seed
}
