// Package compiler writes a checked spec as schema 0.2 JSON, and reads 0.1 or
// 0.2 JSON back. The same spec always gives the same bytes.
package compiler

import (
	"io"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/compiler"
)

// OutputName returns the name of the file that a source compiles to.
func OutputName(sourcePath string) string { return compiler.OutputName(sourcePath) }

// Load reads compiled JSON, whatever the file is named, and checks it as its source would be checked.
func Load(file *source.File, options checker.Options) *checker.Result {
	options.Compiled = true
	return checker.Check(file, options)
}

// Compile writes the spec's JSON. It writes a spec with errors too, as far as that could be expanded.
func Compile(w io.Writer, s *checker.Spec) error { return compiler.Compile(w, s) }
