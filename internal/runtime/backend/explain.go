package backend

import (
	"cmp"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// LoadError reports that a library is installed but raised, crashed or hung while loading. Unlike a missing library,
// this fails each of its invariants.
type LoadError struct {
	// What is the library, as in MissingError.
	What, Message string
	Evidence      *Evidence
}

func (e *LoadError) Error() string { return e.What + " did not load: " + e.Message }

// LoadTimeout is how long the library may take to load. It is at least five seconds, because a short Timeout is meant
// for calls and would not let an interpreter start.
func (t Target) LoadTimeout() time.Duration { return max(t.Timeout, 5*time.Second) }

// String puts the mismatch in one short line.
func (m *Mismatch) String() string {
	expected, actual := m.Sides(phrase.BriefLength)
	return "expected " + expected + ", got " + actual
}

// LongestShown is the length at which a target truncates the printed form of a value.
const LongestShown = 2000

// Sides formats both values in about limit bytes each, keeping the place where they differ in view.
func (m *Mismatch) Sides(limit int) (expected, actual string) {
	expected, actual = m.ExpectedText(), m.ActualText()
	mayBeCut := min(len(m.ExpectedAs), len(m.ActualAs)) >= LongestShown || expected == actual
	if mayBeCut && !m.Opaque {
		expected, actual = value.Source(m.Expected), value.Source(m.Actual)
	}
	return phrase.Contrast(expected, actual, limit)
}

// ActualText formats the actual value as ZSDL. A description of an opaque value is left unquoted, so that it is not
// mistaken for a string.
func (m *Mismatch) ActualText() string {
	if m.Opaque {
		return cmp.Or(m.ActualAs, value.Str(m.Actual))
	}
	return cmp.Or(m.ActualAs, value.Source(m.Actual))
}

// ExpectedText writes the expected value.
func (m *Mismatch) ExpectedText() string { return cmp.Or(m.ExpectedAs, value.Source(m.Expected)) }

// Phrases that drivers and the judge share.
const (
	Garbled = "the target's process sent a garbled reply"
	// TooMuch describes a command's output that exceeded the limit and was truncated.
	TooMuch = "more than 16 MiB of output"
)
