package introspect

import (
	"cmp"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// LibraryOf returns what the `backend` of a header or of an implementation names.
func LibraryOf(mapping Written) Library {
	backend, name, _ := strings.Cut(mapping.Get("backend").text(), "(")
	name = strings.TrimSpace(strings.TrimSuffix(name, ")"))
	return Library{kinds.LookupBackend(strings.TrimSpace(backend)), name, mapping.Get("esm").text() == "true"}
}

// HeaderUses returns the uses in a spec's top-level mapping, less its invariants: the
// libraries, their version functions, and the symbols that functions are bound to.
func HeaderUses(header Written) *Uses {
	f := &finder{}
	f.library(header, func(function Written) Written { return function.Get("binding") })
	for _, pair := range header.Get("implementations").pairs() {
		f.library(header.at(pair.Value), func(binding Written) Written { return binding })
	}
	return &f.Uses
}

func (f *finder) library(mapping Written, bindingOf func(entry Written) Written) {
	f.root = Ref{Library: LibraryOf(mapping)}
	if !f.root.Known() {
		return
	}
	f.module(mapping.Get("backend"), f.root.Name, f.root.Library)
	if f.runsOn(kinds.C) {
		f.dotted(mapping.Get("version_function"), f.root)
	}
	for _, pair := range mapping.Get("functions").pairs() {
		symbol := symbolOf(bindingOf(mapping.at(pair.Value)))
		if symbol.Node != nil {
			f.path(symbol)
		}
	}
}

// Bound returns the library's function that a name under `functions` stands for.
func Bound(header Written, name string) Ref {
	symbol := cmp.Or(symbolOf(header.Get("functions").Get(name).Get("binding")).text(), name)
	return Ref{Library: LibraryOf(header)}.Then(strings.Split(symbol, ".")...)
}

// symbolOf returns where a binding names its symbol.
func symbolOf(binding Written) Written {
	if binding.Node != nil && binding.Node.Kind == grammar.MappingNode {
		return binding.Get("symbol")
	}
	return binding
}
