// Package checker gives a parsed file its meaning: it expands tables and `call:`, binds fields to their kinds, and
// reports mistakes. It starts no process and runs no code.
//
// A block, a table row, a corpus line and an invariant of compiled JSON each become a draft, which is a list of
// entries: named values with their positions. One function, checker.invariant, then checks every draft against the
// tables in internal/lang/kinds. An error is kept on the invariant that it spoils, so the others still run.
package checker

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/change"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Spec is a checked spec, to be handed to the compiler or the runtime. Of its
// fields, only Name and each invariant's ID are a stable API.
type Spec = spec.Spec

// Options change how a file is checked. The zero value is usable.
type Options struct {
	// QualifiedIDs puts the spec's name before each row's id, as the Theseus tools do.
	QualifiedIDs bool
	// Compat also reports what the Theseus tools cannot run.
	Compat bool
	// Compiled reads the file as compiled JSON even if its name does not end in ".json".
	Compiled bool
	// DiagnosticsOnly discards each table row that has no error, which saves most of the memory of a long table. The
	// resulting Spec and Tree are incomplete, and cannot be run or compiled.
	DiagnosticsOnly bool
	// Preview checks only the first rows of each table if the file is very long. That is enough to load the library. If
	// Result.RowsLeftOut is not 0, use Stream to check the rest.
	Preview bool
	// Syntax, if set, is the Result.Syntax of a preview. It saves Stream from parsing the file again.
	Syntax *grammar.File
	// AllowUnanswered accepts a corpus case that has no recorded answer. The caller must not judge such a case.
	AllowUnanswered bool
	// Rules sets the severity of diagnostic codes; "off" drops one.
	Rules map[string]source.Severity
	// ReadFile loads the corpora and models that a spec names. By default they come from disk, and must be regular files.
	ReadFile func(path string) (*source.File, error)
}

// Result is everything known about one file.
type Result struct {
	// Syntax and Tree are nil for a compiled spec. Tree is part of Syntax.
	Syntax *grammar.File
	Tree   *grammar.Tree
	// Spec is never nil: it holds whatever could be understood.
	Spec *Spec
	// Diagnostics are in source order, starting with the spec's own file. Only the first 1,000 of each severity are
	// kept, followed by one that gives the total.
	Diagnostics []source.Diagnostic
	// Reads lists the other files that the result depends on.
	Reads []string
	// RowsLeftOut counts the rows that Options.Preview did not check.
	RowsLeftOut int

	unreadable bool
	memory     *memory
}

// HasErrors reports whether any diagnostic is an error.
func (r *Result) HasErrors() bool {
	return slices.ContainsFunc(r.Diagnostics, func(d source.Diagnostic) bool { return d.Severity == source.Error })
}

// HasSyntaxErrors reports whether some of the text could not be parsed, so that Spec is incomplete.
func (r *Result) HasSyntaxErrors() bool { return r.unreadable }

// Check parses and checks a spec, from source or from compiled JSON.
func Check(file *source.File, options Options) *Result {
	result := check(file, options)
	result.Diagnostics = capped(result.Diagnostics)
	return result
}

func check(file *source.File, options Options) *Result { return newChecker(file, options).run() }

func newChecker(file *source.File, options Options) *checker {
	return &checker{file: file, options: options, spec: &Spec{File: file, Document: value.NewMap()}, ids: map[string]claim{}}
}

func (c *checker) run() *Result {
	if c.options.Compiled || strings.EqualFold(filepath.Ext(c.file.Name), ".json") {
		c.compiledSpec()
	} else {
		c.sourceSpec()
	}

	slices.SortStableFunc(c.diagnostics, func(a, b source.Diagnostic) int {
		return cmp.Or(strings.Compare(c.fileRank(a.File), c.fileRank(b.File)), a.Span.Start-b.Span.Start)
	})
	return &Result{Syntax: c.syntax, Tree: c.tree, Spec: c.spec, Diagnostics: withoutRedundant(c.diagnostics),
		Reads: c.reads, RowsLeftOut: c.rowsLeftOut, unreadable: c.unreadable}
}

// checker is the state of one Check.
type checker struct {
	file    *source.File
	options Options
	// syntax and tree are nil for a compiled spec.
	syntax     *grammar.File
	tree       *grammar.Tree
	spec       *Spec
	reads      []string
	unreadable bool

	diagnostics []source.Diagnostic
	reported    map[finding]bool
	ignores     map[ignoreKey][]*ignore
	// problems are the errors found since the last takeProblems.
	problems []source.Diagnostic

	// compared counts the names compared while looking for spelling suggestions; see maxCompared.
	compared int
	// described counts the bytes that `describe` templates have produced; see maxDescribed.
	described int

	// blockIndex maps each top-level key to the index of its first block.
	blockIndex  map[string]int
	ids         map[string]claim
	stream      stream
	rowsLeftOut int
	// constants holds the names of the spec's constants, sorted, once one is needed.
	constants []string
	// shared caches the result of checking a field that a table gives to every row; see once.
	shared map[sharedCheck]sharedOutcome
	steps  map[string]*parsedSteps

	// memory is nil except in a Recheck. earlier is the previous version's result, or nil if nothing can be reused.
	memory  *memory
	earlier *Result
	change  change.Change
	// spareInvariants and spareFields are preallocated storage for the invariants that Recheck reuses.
	spareInvariants []spec.Invariant
	spareFields     []spec.Field
	// events counts the side effects of checking: diagnostics (even silenced ones), suggestions and file reads. Recheck
	// reuses an invariant only if checking it had none.
	events int
}

func (c *checker) fileRank(file *source.File) string {
	if file == c.file {
		return ""
	}
	return file.Name
}

// read loads a file that the spec names by a path relative to itself.
func (c *checker) read(relative string) (*source.File, error) {
	c.events++
	path := filepath.FromSlash(relative)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(c.file.Name), path)
	}
	if !slices.Contains(c.reads, path) {
		c.reads = append(c.reads, path)
	}
	if c.options.ReadFile != nil {
		return c.options.ReadFile(path)
	}
	return atomicfile.Read(path)
}
