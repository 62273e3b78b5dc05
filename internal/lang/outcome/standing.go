package outcome

import (
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
)

// Standing says how an implementation's answer relates to a recorded case.
type Standing string

// The standings that pass. Reports use these spellings, except for Agrees.
const (
	Agrees Standing = ""
	// KnownDifference is the answer that the case records under `differs`.
	KnownDifference Standing = "known"
	// Unspecified is a different answer to a case whose outcome the standard leaves open.
	Unspecified Standing = "unspecified"
	// OtherVersion is a different answer to a case about a version of the standard that the implementation does not
	// follow.
	OtherVersion Standing = "other_version"
)

// The standings that fail.
const (
	Disagrees Standing = "disagrees"
	// Gone is the required answer from an implementation that is recorded as differing.
	Gone Standing = "gone"
	// Changed is neither the required answer nor the recorded difference.
	Changed Standing = "changed"
)

// Judge returns the standing of an implementation's answer to a case. An empty label means the oracle.
func Judge(s *spec.Spec, inv *spec.Invariant, label string, observed Outcome) Standing {
	tolerance, known := inv.Number("tolerance"), Known(inv, label)
	agrees := Of(inv).Admits(observed, tolerance)
	switch {
	case agrees && known.Kind == "":
		return Agrees
	case agrees:
		return Gone
	case known.Admits(observed, tolerance):
		return KnownDifference
	case known.Kind != "":
		return Changed
	case label == "" || observed.Kind == "" || observed.Kind == Crashes:
		return Disagrees
	case inv.Text("unspecified") != "":
		return Unspecified
	case !Follows(s, label, inv.Text("standard")):
		return OtherVersion
	}
	return Disagrees
}

// Follows reports whether an implementation's declared version of the standard is in standardRange. It is true if
// either is absent or malformed.
func Follows(s *spec.Spec, label, standardRange string) bool {
	declared := s.Standard(label)
	if standardRange == "" || declared == "" {
		return true
	}
	allowed, err := versions.ParseRange(standardRange)
	if err != nil {
		return true
	}
	satisfied, wellFormed := allowed.Contains(declared)
	return satisfied || !wellFormed
}
