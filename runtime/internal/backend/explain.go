package backend

import (
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/value"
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
	return "expected " + Brief(value.Source(m.Expected)) + ", got " + Brief(value.Source(m.Actual))
}

// Brief cuts text down to what fits in a message.
func Brief(text string) string { return Shorten(text, 120) }

// Shorten cuts text after limit bytes, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
