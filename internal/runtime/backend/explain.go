package backend

import (
	"cmp"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// LoadError says that a library is installed, but raised, crashed or hung while
// it loaded. That is the target's failure, and fails each of its invariants.
type LoadError struct {
	// What is the library, as in MissingError.
	What, Message string
	Evidence      *Evidence
}

func (e *LoadError) Error() string { return e.What + " did not load: " + e.Message }

// LoadTimeout is how long the library may take to load. A short time-out is
// meant for calls, and leaves an interpreter time to start.
func (t Target) LoadTimeout() time.Duration { return max(t.Timeout, 5*time.Second) }

// String puts the mismatch in one short line.
func (m *Mismatch) String() string {
	expected, actual := m.Sides(phrase.BriefLength)
	return "expected " + expected + ", got " + actual
}

// LongestShown is where a target stops printing a value.
const LongestShown = 2000

// Sides writes both values in about limit bytes each, so that the place where they differ can be seen.
func (m *Mismatch) Sides(limit int) (expected, actual string) {
	expected, actual = m.ExpectedText(), m.ActualText()
	mayBeCut := min(len(m.ExpectedAs), len(m.ActualAs)) >= LongestShown || expected == actual
	if mayBeCut && !m.Opaque {
		expected, actual = value.Source(m.Expected), value.Source(m.Actual)
	}
	return phrase.Contrast(expected, actual, limit)
}

// ActualText writes the actual value as ZSDL, and a description as it is, so that it cannot pass for text.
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
	// TooMuch is what a command's stream is not kept beyond.
	TooMuch = "more than 16 MiB of output"
)
