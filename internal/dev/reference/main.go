// Reference writes the pages of docs/ that come from the tables of kinds and codes, and from the grammar.
package main

import (
	"log"
	"os"
	"path/filepath"
)

//go:generate go run .

// docs is where the files go, seen from this folder.
const docs = "../../../docs"

var generators = map[string]func() string{
	"language.md":       languagePage,
	"kinds.md":          kindsPage,
	"diagnostics.md":    diagnosticsPage,
	"zspec.schema.json": schemaFile,
}

func main() {
	for name, generate := range generators {
		if err := os.WriteFile(filepath.Join(docs, name), []byte(generate()), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
