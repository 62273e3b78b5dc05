package checker

import (
	"cmp"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// library binds the header's library and the other implementations.
func (c *checker) library(top entries) {
	c.spec.Library = c.bindLibrary(top)
	if implementations := top.given("implementations"); implementations != nil {
		c.implementations(*implementations)
	}
	c.bindBlocks(top)
}

// bindLibrary reads `backend` and the fields that go with it.
func (c *checker) bindLibrary(fields entries) spec.Library {
	library := libraryOptions(fields)
	backend := fields.find("backend")
	if backend != nil && backend.text() != "" {
		library.Backend, library.Name = c.backend(*backend)
		if library.Backend == kinds.StarlarkModel {
			c.model(*backend, library.Name)
		}
	}
	if library.ESM && library.Backend != nil && library.Backend.Runs&kinds.Node == 0 {
		c.reportf(codes.IgnoredField, fields.find("esm").keyPlace(), "`esm` is ignored, since the backend is not Node")
	}
	return library
}

func libraryOptions(fields entries) spec.Library {
	library := spec.Library{VersionFunction: fields.text("version_function"), MinVersionPrefix: fields.text("min_version_prefix")}
	if esm := fields.find("esm"); esm != nil {
		library.ESM = esm.value == true
	}
	if args := fields.find("version_args"); args != nil {
		for _, arg := range args.items() {
			library.VersionArgs = append(library.VersionArgs, value.Str(arg.value))
		}
	}
	return library
}

// bindBlocks tells each clean room, the header's or an implementation's, which package it may not use.
func (c *checker) bindBlocks(top entries) {
	written, isUsed := top.text("blocks"), false
	bind := func(library *spec.Library) {
		if library.Backend != nil && library.Backend.Cleanroom != "" {
			library.Blocks = cmp.Or(written, strings.TrimPrefix(c.spec.Name, "theseus_"))
			isUsed = true
		}
	}
	c.spec.Library.Blocks = written
	bind(&c.spec.Library)
	for i := range c.spec.Implementations {
		bind(&c.spec.Implementations[i])
	}
	if isUsed && (strings.ContainsAny(written, ",;|* \t\n") || strings.IndexAny(written, "./") == 0) {
		c.reportf(codes.WrongType, top.find("blocks").place(), "`blocks` takes the name of one package, so %q would block nothing", written)
	}
}

// backend reads "name(argument)".
func (c *checker) backend(e entry) (*kinds.Backend, string) {
	call := c.backendCall(e.node)
	name, argument := call.Name, call.Argument
	backend := kinds.LookupBackend(name)
	if backend == nil {
		names := kinds.BackendNames()
		d := diagnostic(codes.UnknownBackend, place{e.file, call.NameSpan}, "unknown backend `%s`", name)
		if meant := kinds.BackendCalled(name); meant != nil {
			c.report(withSuggestion(d, name, meant.Name))
		} else {
			c.reportUnknown(d, name, names, "the backends are "+listing(names, "and"))
		}
		return nil, argument
	}
	if !call.Closed || argument == "" {
		c.reportf(codes.UnknownBackend, e.place(), "name the %s in parentheses: `%s(NAME)`", backend.Argument, name)
		return nil, argument
	}
	at := (place{e.file, call.ArgumentSpan})
	if strings.ContainsAny(argument[:1], `"'`) {
		c.reportf(codes.CannotPass, at, "the quotes are taken as part of the %s's name; remove them", backend.Argument)
	} else if backend == kinds.CLI && strings.Contains(argument, " ") && !strings.ContainsAny(argument, `/\`) {
		c.reportf(codes.CannotPass, at, "this is taken as the name of one program; give its arguments in each check's `args`")
	}
	if backend.Addition {
		c.notPortable(e.place(), "the `"+name+"` backend")
	}
	return backend, argument
}

func (c *checker) backendCall(node *grammar.Node) grammar.BackendCall {
	if i, found := c.blockIndex["backend"]; found {
		if header, ok := c.syntax.Entries[i].(*grammar.Backend); ok && header.Value == node {
			return header.Call
		}
	}
	return grammar.ParseBackend(node)
}

// backendsOf returns the backends that run kind.
func backendsOf(kind *kinds.Kind) []*kinds.Backend {
	var backends []*kinds.Backend
	for _, backend := range kinds.Backends {
		if backend.Runs&kind.On != 0 {
			backends = append(backends, backend)
		}
	}
	return backends
}

// notPortable reports, under Compat, something that the Theseus tools lack.
func (c *checker) notPortable(at place, what string) {
	if c.options.Compat {
		c.reportf(codes.NotPortable, at, "the Theseus tools cannot run %s", what)
	}
}
