package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
)

// languagePage is written by hand, but for the grammar in it.
func languagePage() string {
	const open, end = "```ebnf\n", "```\n"
	page, err := os.ReadFile(filepath.Join(docs, "language.md"))
	before, rest, found := strings.Cut(string(page), open)
	if err != nil || !found {
		log.Fatalf("docs/language.md needs an ebnf block: %v", err)
	}
	_, after, _ := strings.Cut(rest, end)
	return before + open + grammar.EBNF() + "\n" + end + after
}
