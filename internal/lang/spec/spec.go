// Package spec is the expanded, checked form of a spec: what the checker makes
// from source or compiled JSON, and what the compiler and the runtime take.
// Nothing changes a Spec once the checker has returned it.
package spec

import (
	"cmp"
	"errors"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Spec describes one library.
type Spec struct {
	Name string
	File *source.File
	// Versions is the header's range of library versions.
	Versions string
	Library  Library
	// Implementations are the other libraries that should behave alike.
	Implementations []Library
	// Document holds everything but the invariants, as it is compiled:
	// identity, provenance, library, constants, functions and so on.
	Document   *value.Map
	Invariants []*Invariant

	functions []*Function
	constants *value.Map
	ignored   map[string][]source.Span
	// Problems are errors in the header. A spec that has any cannot run.
	Problems []source.Diagnostic
}

// Library says how to reach one implementation.
type Library struct {
	// Label is the key under `implementations`, and "" for the header's library.
	Label string
	// Backend is nil only in a spec with Problems.
	Backend *kinds.Backend
	// Name is the module, C library, command or model file.
	Name string
	// OtherNames are further `soname_patterns` of a compiled spec.
	OtherNames       []string
	ESM              bool
	VersionFunction  string
	MinVersionPrefix string
	VersionArgs      []string
	// Blocks is the package that a clean-room implementation may not use, with
	// its default filled in.
	Blocks string
	// Standard is the version of the standard that an implementation follows, or "".
	Standard string
	// Bindings is keyed by the spec's name for a function. A function with no binding is called by that name, with the
	// same arguments.
	Bindings map[string]Binding
}

// String returns the library as `backend:` spells it.
func (l Library) String() string {
	if l.Backend == nil {
		return l.Name
	}
	return l.Backend.Name + "(" + l.Name + ")"
}

// LibraryOf returns the implementation with a label, or the header's library for "". For an unknown label it returns
// the header's library and false.
func LibraryOf(s *Spec, label string) (Library, bool) {
	for _, library := range s.Implementations {
		if library.Label == label {
			return library, true
		}
	}
	return s.Library, label == ""
}

// Labels returns the names of the spec's other implementations.
func Labels(s *Spec) (labels []string) {
	for _, library := range s.Implementations {
		labels = append(labels, library.Label)
	}
	return labels
}

// Binding says how a library provides one of the spec's functions. See kinds.Binding.
type Binding struct {
	Symbol string
	// Via, unless nil, is a lambda that stands for the function.
	Via *syntax.Expr
	// Args is a template in which {arg: N} stands for an argument; nil passes them as they are.
	Args value.List
	// Kwargs, Setup and Env are templates too.
	Kwargs, Env *value.Map
	Setup       value.List
	// Stdin is the argument that a command reads, if HasStdin.
	Stdin    int
	HasStdin bool
	Output   string
	Prototype
	Results *value.Map
	Errors  value.List
	// RejectsWith, unless nil, lists the only exception classes or exit statuses that count as rejections.
	RejectsWith value.List
}

// IsOnlyForCases reports whether steps cannot call a function as an `outcome` case does. Steps ignore what a binding does to
// the arguments and the answer, and reach a command's functions only through `via`.
func (l Library) IsOnlyForCases(function string) bool {
	b := l.Bindings[function]
	return b.Args != nil || b.Kwargs != nil || b.Results != nil || b.Errors != nil || b.HasStdin || b.Output != "" ||
		l.Backend.Driver == kinds.Command && b.Via == nil
}

// AsCaseArgument returns template as a mapping if it is a reference such as {arg: 0}, and otherwise nil. See
// kinds.CaseArgument.
func AsCaseArgument(template value.Value) *value.Map {
	m, _ := template.(*value.Map)
	if m.Has("arg") && (m.Len() == 1 || m.Len() == 2 && (m.Has("has") || m.Map("flags") != nil)) {
		return m
	}
	return nil
}

// Prototype is a C function's types, as tokens of kinds.CTypes. Either may be empty.
type Prototype struct {
	ArgTypes   []string
	ResultType string
}

// ReadBinding decodes a binding that the checker has accepted: either a symbol's name or a record.
func ReadBinding(plain value.Plain) Binding {
	decoded, _ := plain.Decode()
	record, isRecord := decoded.(*value.Map)
	if !isRecord {
		symbol, _ := decoded.(string)
		return Binding{Symbol: symbol}
	}
	stdin, hasStdin := record.Get("stdin").(int64)
	via, _ := ParseVia(record.Text("via"))
	return Binding{
		Via:    via,
		Symbol: record.Text("symbol"), Args: record.List("args"), Stdin: int(stdin), HasStdin: hasStdin, Output: record.Text("output"),
		Prototype: ReadPrototype(record.List("arg_types"), record.Text("restype")), Results: record.Map("results"), Errors: record.List("errors"),
		RejectsWith: record.List("rejects_with"), Kwargs: record.Map("kwargs"), Env: record.Map("env"), Setup: record.List("setup"),
	}
}

// ParseVia reads the `via` of a binding.
func ParseVia(text string) (*syntax.Expr, error) {
	steps, mistake := syntax.Parse(text, 0)
	if mistake != nil {
		return nil, errors.New(mistake.Message)
	}
	if len(steps.Body) == 1 {
		if only, isExpression := steps.Body[0].(*syntax.Do); isExpression && only.Value.Kind == syntax.Lambda {
			return only.Value, nil
		}
	}
	return nil, errors.New("it must be one lambda, such as `text => Version(text).major()`")
}

// ReadPrototype decodes `arg_types` and `restype`. The C type `null` arrives as nil when it is not quoted.
func ReadPrototype(argTypes value.List, resultType string) Prototype {
	p := Prototype{ResultType: resultType}
	for _, token := range argTypes {
		name, _ := token.(string)
		p.ArgTypes = append(p.ArgTypes, cmp.Or(name, "null"))
	}
	return p
}

// VersionFunctions lists the functions that `version_prefix` tries if it does not name one.
func VersionFunctions(s *Spec, library Library) (names []string) {
	if library.VersionFunction != "" {
		return []string{library.VersionFunction}
	}
	for _, name := range slices.Compact([]string{library.Name, s.Name}) {
		names = append(names, name+"Version", name+"_version")
	}
	if library.Name == "z" && s.Name != "zlib" {
		names = append(names, "zlibVersion")
	}
	return names
}
