package outcome

import (
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
)

// Standing is how an implementation's answer stands to a case.
type Standing string

// The standings that pass. All but Agrees are spelt so in reports.
const (
	Agrees Standing = ""
	// KnownDifference is the answer that the case records under `differs`.
	KnownDifference Standing = "known"
	// Unspecified is another answer where the standard leaves the outcome open.
	Unspecified Standing = "unspecified"
	// OtherVersion is another answer to a case about a version of the standard
	// that the implementation does not follow.
	OtherVersion Standing = "other_version"
)

// The standings that fail.
const (
	Disagrees Standing = "disagrees"
	// Gone is the required answer, where the case records another.
	Gone Standing = "gone"
	// Changed is neither the required answer nor the recorded other one.
	Changed Standing = "changed"
)

// Judge says how the answer of an implementation, or with no label the oracle,
// stands to a case.
func Judge(s *spec.Spec, inv *spec.Invariant, label string, observed Outcome) Standing {
	tolerance, known := inv.Number("tolerance"), Known(inv, label)
	switch agrees := Of(inv).Admits(observed, tolerance); {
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

// Follows is false only for an implementation that declares a version of the
// standard outside the range.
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
