package parity

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// parts returns the names and the keywords that a witness uses.
func (w *witness) parts() map[string]bool {
	parts := map[string]bool{}
	for _, step := range w.script() {
		parts[step.Target.Name.Name] = true
		for _, arg := range step.Args {
			if arg.Kind == syntax.Keyword {
				parts[step.Target.Name.Name+" "+arg.Text] = true
			}
		}
	}
	return parts
}

// isExplained reports whether a finding has the same cause as a witness, as far as their steps tell.
// That is so if the witness does all that the finding does, and differs alike or only in a later call.
func isExplained(w *witness, findings []*witness) bool {
	own := w.parts()
	return slices.ContainsFunc(findings, func(f *witness) bool {
		if isRetold(w, f) {
			return true
		}
		for part := range f.parts() {
			if !own[part] {
				return false
			}
		}
		if f.target() == w.target() {
			return f.way == w.way || f.key != "" && w.key != "" || len(f.script()) > 2
		}
		isSameFact := strings.TrimPrefix(string(f.way), "object ") == strings.TrimPrefix(string(w.way), "object ")
		return !f.target().IsConstructor() || isSameFact && w.key != ""
	})
}

// isRetold reports whether two witnesses end in the very same call and difference, and only make their objects in other ways.
func isRetold(a, b *witness) bool {
	last := func(w *witness) string { return value.Repr(value.List(w.script()[w.step:].Data())) }
	return a.target() == b.target() && a.way == b.way && a.step > 0 && b.step > 0 && last(a) == last(b)
}

// firstAlike returns the name of a finding that seems to have the same cause as a witness of another name, or "".
// Both differ in the same way, need the same telling input or get the same refusal, and run the same code as far as that is known.
func firstAlike(w *witness, findings []*witness) string {
	for _, f := range findings {
		sharesInput := slices.ContainsFunc(w.telling(), func(v string) bool { return slices.Contains(f.telling(), v) })
		sharesRefusal := w.refusal() != "" && w.refusal() == f.refusal()
		isInherited := f.target().Family == w.target().Family
		sharesCode := len(w.lines) == 0 || slices.ContainsFunc(w.lines, func(line engine.Feature) bool { return slices.Contains(f.lines, line) })
		if f.target() != w.target() && f.way == w.way && (isInherited || (sharesInput || sharesRefusal) && sharesCode) {
			return f.target().Name.Name
		}
	}
	return ""
}

// refusal returns the message of the one side that raises, or "".
func (w *witness) refusal() string {
	switch w.way {
	case raises:
		return w.port.Answers[w.step].Raised.Message
	case returns:
		return w.original.Answers[w.step].Raised.Message
	}
	return ""
}

// telling returns the values that shrinking had to leave in the arguments. The plainest ones show many different faults.
func (w *witness) telling() (values []string) {
	generate.Walk(w.script().Data(), func(v value.Value) {
		_, isSequence := value.Items(v)
		if value.Truthy(v) && !isSequence && v != true && v != int64(1) && v != "a" {
			values = append(values, value.Repr(v))
		}
	})
	return values
}
