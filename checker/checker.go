// Package checker gives a spec its meaning: it expands tables and `call:`, binds fields
// to their kinds, and reports mistakes. It starts no process and runs no code.
package checker

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
)

type (
	// Spec is a checked spec, to be handed to the compiler or the runtime. Of its fields, only Name and each invariant's ID are a stable API.
	Spec = checker.Spec
	// Options change how a file is checked. The zero value is usable.
	Options = checker.Options
	// Result is everything known about one file.
	Result = checker.Result
)

// Check reads a spec or its compiled JSON. It goes on past mistakes.
func Check(file *source.File, options Options) *Result { return checker.Check(file, options) }

// Recheck is an incremental Check for editors. It reuses the parts of previous that the edit did not touch.
func Recheck(previous *Result, file *source.File, options Options) *Result {
	return checker.Recheck(previous, file, options)
}

// Fix applies every fix that cannot change what the author meant. It returns the new text, and how many it applied.
func Fix(file *source.File, options Options) (string, int) { return checker.Fix(file, options) }
