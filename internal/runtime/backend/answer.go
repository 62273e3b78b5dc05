package backend

import (
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Outcome returns the part of the answer that a case records. Its Kind is empty if the call could not be made or was
// denied.
func (a Answer) Outcome() outcome.Outcome {
	switch {
	case a.Ending == Unbound, a.Ending == Denied:
		return outcome.Outcome{}
	case a.Ending == Crashed:
		return outcome.Outcome{Kind: outcome.Crashes}
	case a.Ending == Rejected:
		return outcome.Outcome{Kind: outcome.Rejects}
	case a.Opaque:
		return outcome.Outcome{Kind: outcome.Accepts}
	}
	return outcome.Outcome{Kind: outcome.Returns, Value: a.Value}
}

// String describes the answer as a verb phrase, with the target's own reason.
func (a Answer) String() string {
	switch {
	case a.Ending == Unbound:
		return "cannot be called (" + a.Message + ")"
	case a.Ending == Denied:
		return "was stopped: " + a.Message
	case a.Ending != Returned && a.Message != "":
		return a.Outcome().String() + " (" + a.Message + ")"
	case a.Opaque:
		return "returns " + value.Str(a.Value)
	}
	return a.Outcome().String()
}
