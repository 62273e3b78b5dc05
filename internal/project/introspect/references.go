package introspect

import (
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// AsWritten returns a function that gives each of a spec's invariants as it is written.
func AsWritten(checked *project.Loaded) func(*spec.Invariant) Invariant {
	header := HeaderOf(checked)
	return func(inv *spec.Invariant) Invariant { return writtenAs(checked, header, inv) }
}

// Identity is the same for the uses that reach one name of a library by the same route. It is "" for any other use.
func (u Use) Identity() string {
	switch {
	case u.Role == Exception || u.Role == Module:
		return u.Value.key()
	case u.Role > Keyword || !u.Owner.Known() || u.Name == "":
		return ""
	case u.Role == Keyword:
		return Ref{Library: u.Owner.Library, Route: u.Owner.Route.Then(u.Name + "=")}.key()
	}
	return Ref{Library: u.Owner.Library, Route: u.Owner.Route.Then(u.Name)}.key()
}
