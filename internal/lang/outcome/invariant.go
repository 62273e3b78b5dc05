package outcome

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// KindName is the name of the kind that this package reads.
const KindName = "outcome"

// Of returns the outcome that a case requires.
func Of(inv *spec.Invariant) Outcome {
	return Read(func(name string) (value.Value, bool) { return inv.Get(name), inv.Has(name) })
}

// Known returns the other answer that a case records for an implementation.
func Known(inv *spec.Invariant, label string) Outcome {
	return Read(inv.Map("differs").Map(label).Lookup)
}

// Args returns a case's decoded arguments.
func Args(inv *spec.Invariant) []value.Value {
	return inv.List("args")
}

// ArgsFor returns the arguments to pass to a library for a case. If the case has a `printed` form, every library but a
// model gets that as its one argument.
func ArgsFor(library spec.Library, inv *spec.Invariant) []value.Value {
	if inv.Has("printed") && library.Backend != kinds.StarlarkModel {
		return []value.Value{inv.Get("printed")}
	}
	return Args(inv)
}

// SkipReason returns the recorded reason why an implementation does not run a case, or "". An empty label means the
// oracle. If the case has `skip_if`, a plain `skip` text only explains that condition and skips nothing.
func SkipReason(inv *spec.Invariant, label string) string {
	if reason, forAll := inv.Get("skip").(string); forAll && inv.SkipIf == "" {
		return reason
	}
	return inv.Map("skip").Text(label)
}

// Call formats a call briefly, for a message.
func Call(function string, args []value.Value) string {
	shown := make([]string, len(args))
	for i, arg := range args {
		shown[i] = Brief(arg)
	}
	return function + "(" + strings.Join(shown, ", ") + ")"
}
