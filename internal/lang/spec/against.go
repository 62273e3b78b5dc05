package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// Against returns a copy of the spec whose only implementation is the backend in written, under label. A backend in the
// oracle's own language is assumed to be another version of the oracle, and inherits its bindings.
func Against(s *Spec, written, label string) (*Spec, error) {
	backend, argument, err := ParseBackend(written)
	if err != nil {
		return nil, err
	}
	var other Library
	if backend.Driver == s.Library.Backend.Driver {
		other = s.Library
	}
	other.Label, other.Backend, other.Name, other.OtherNames = label, backend, argument, nil
	if backend.Cleanroom != "" {
		other.Blocks = cmp.Or(s.Library.Blocks, s.Library.Name)
	}
	with := *s
	with.Implementations = []Library{other}
	// Drop known differences under this label: they describe the spec's own implementation of that name, not this one.
	with.Invariants = slices.Clone(s.Invariants)
	for i, inv := range with.Invariants {
		if inv.Map("differs").Has(label) {
			bare := *inv
			bare.Fields = slices.DeleteFunc(slices.Clone(inv.Fields), func(f Field) bool { return f.Name == "differs" })
			with.Invariants[i] = &bare
		}
	}
	return &with, nil
}

// ParseBackend reads a backend and its library from a command line, where they are spelt as in a header.
func ParseBackend(written string) (backend *kinds.Backend, library string, err error) {
	name, rest, _ := strings.Cut(written, "(")
	library, isClosed := strings.CutSuffix(strings.TrimSpace(rest), ")")
	backend, library = kinds.BackendCalled(strings.TrimSpace(name)), strings.TrimSpace(library)
	switch {
	case backend != nil && library == "":
		return nil, "", fmt.Errorf("name the library too, as in '%s(%s)'", backend.Name, backend.Starter.Library)
	case !isClosed:
		return nil, "", fmt.Errorf("give a backend as the header spells it, such as 'python_module(shlex)', and not %q", written)
	case backend == nil:
		return nil, "", phrase.Unknown("backend", name, kinds.BackendNames())
	}
	return backend, library, nil
}
