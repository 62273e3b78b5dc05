// Package spec is the expanded, checked form of a spec: what the checker makes
// from source or compiled JSON, and what the compiler and the runtime take.
// Nothing changes a Spec once the checker has returned it.
package spec

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/value"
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
	// Bindings maps the spec's function names to records of kinds.Binding. A
	// function with none has the same name and arguments here.
	Bindings map[string]*value.Map
}

// String returns the library as `backend:` spells it.
func (l Library) String() string {
	if l.Backend == nil {
		return l.Name
	}
	return l.Backend.Name + "(" + l.Name + ")"
}

// Constant returns the value of one of the spec's constants.
func (s *Spec) Constant(name string) (value.Value, bool) {
	for _, group := range s.Document.Map("constants").All() {
		entries, _ := group.(value.List)
		for _, entry := range entries {
			if constant, _ := entry.(*value.Map); constant.Text("name") == name {
				return constant.Lookup("value")
			}
		}
	}
	return nil, false
}

// ConstantNames returns the names of the spec's constants, in order.
func (s *Spec) ConstantNames() []string {
	var names []string
	for _, group := range s.Document.Map("constants").All() {
		entries, _ := group.(value.List)
		for _, entry := range entries {
			if constant, _ := entry.(*value.Map); constant.Text("name") != "" {
				names = append(names, constant.Text("name"))
			}
		}
	}
	return names
}
