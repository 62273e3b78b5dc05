// Package checker gives a parsed file its meaning: it expands tables and
// `call:`, binds fields to their kinds, and reports mistakes. It starts no
// process and runs no code.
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
	// DiagnosticsOnly saves most of the memory of a long table. The result's Spec
	// and Tree then lack the rows that have no error, and cannot be run or compiled.
	DiagnosticsOnly bool
	// Preview checks only the first rows of each table in a very long file, which is enough to load its library.
	// If the result has RowsLeftOut, Stream checks the whole.
	Preview bool
	// Syntax, if set, is that of such a preview. It saves Stream from parsing the file again.
	Syntax *grammar.File
	// AllowUnanswered takes a corpus's case with no answer for one with no mistake. It must then not be judged.
	AllowUnanswered bool
	// Rules sets the severity of diagnostic codes; "off" drops one.
	Rules map[string]source.Severity
	// ReadFile loads the corpora and models that a spec names. By default they come from disk, and must be regular files.
	ReadFile func(path string) (*source.File, error)
}

// Result is everything known about one file.
type Result struct {
	// Syntax, and Tree which is part of it, are nil for a compiled spec.
	Syntax *grammar.File
	Tree   *grammar.Tree
	// Spec is never nil: it holds whatever could be understood.
	Spec *Spec
	// Diagnostics are in source order, the spec's own file first. Past 1,000 of
	// one severity, a last one says how many more there are.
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

// HasSyntaxErrors reports whether some of the text could not be read at all, so
// that Spec lacks a part of it.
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
	return &Result{Syntax: c.syntax, Tree: c.tree, Spec: c.spec, Diagnostics: withoutEchoes(c.diagnostics),
		Reads: c.reads, RowsLeftOut: c.rowsLeftOut, unreadable: c.unreadable}
}

// checker is the state of one Check.
type checker struct {
	file    *source.File
	options Options
	// syntax and its tree are nil for a compiled spec.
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

	// compared counts the candidates that suggestions have been sought among.
	compared int
	// described counts the bytes that `describe` templates have given.
	described int

	// blockIndex says where each top-level key first stands.
	blockIndex  map[string]int
	ids         map[string]claim
	stream      stream
	rowsLeftOut int
	// constants holds the names of the spec's constants, sorted, once one is needed.
	constants []string
	// shared remembers the problems of what a table gives to every row.
	shared map[sharedCheck]sharedOutcome
	steps  map[string]*parsedSteps

	// memory is nil unless this is a Recheck, and earlier unless that has a version to take from.
	memory  *memory
	earlier *Result
	change  change.Change
	// spareInvariants and spareFields are room for those that are taken over.
	spareInvariants []spec.Invariant
	spareFields     []spec.Field
	// events counts what a check does beside adding its invariant: reports, even silenced ones, suggestions and reads.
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
