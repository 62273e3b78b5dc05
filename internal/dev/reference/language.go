package main

import (
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

var (
	ebnfBlock = regexp.MustCompile("(?s)```ebnf\n.*?```\n")
	// shortCuts are alternatives by which the lexer saves time or marks an error. They add nothing to the language.
	shortCuts = regexp.MustCompile(`<(flat|flatfields|flatitems|hole|readrows)> \| `)
	loneName  = regexp.MustCompile(`\((\w+)\)`)
	loneGroup = regexp.MustCompile(`\((\([^()]*\))\)`)
)

// languagePage is written by hand, but for the two grammars in it.
func languagePage() string {
	page, err := os.ReadFile(filepath.Join(docs, "language.md"))
	prose := ebnfBlock.Split(string(page), -1)
	if err != nil || len(prose) != 3 {
		log.Fatalf("docs/language.md needs two ebnf blocks: %v", err)
	}
	block := func(ebnf string) string { return "```ebnf\n" + ebnf + "\n```\n" }
	return prose[0] + block(withoutShortCuts(grammar.EBNF())) + prose[1] + block(syntax.EBNF()) + prose[2]
}

func withoutShortCuts(ebnf string) string {
	ebnf = shortCuts.ReplaceAllString(ebnf, "")
	return loneGroup.ReplaceAllString(loneName.ReplaceAllString(ebnf, "$1"), "$1")
}
