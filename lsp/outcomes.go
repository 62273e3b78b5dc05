package lsp

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
)

// outcomes holds the latest result of each of a spec's ids.
type outcomes struct {
	byID map[string]outcome
	// libraries lists the library of each outcome, without repeats.
	libraries []*project.Stamps
}

func newOutcomes(byID map[string]outcome) *outcomes {
	libraries := map[*project.Stamps]bool{}
	for _, o := range byID {
		libraries[o.library] = true
	}
	return &outcomes{byID, slices.Collect(maps.Keys(libraries))}
}

// outcome is an invariant's result. It stays valid until the meaning of the invariant changes.
type outcome struct {
	runtime.Result
	implementation string
	fingerprint    uint64
	run            int64
	// statement is the step that failed, counted from the start of the invariant, or is empty.
	statement source.Span
	// frames is the failure's stack trace, parsed.
	frames []traceFrame
	// library holds the files of a local library or a model, as they were when the run began.
	library *project.Stamps
}

func newOutcome(ended runtime.Result, t target, run int64) outcome {
	o := outcome{Result: ended, implementation: t.implementation, run: run, library: t.library}
	trace := o.evidence().Trace
	if trace != "" {
		o.frames = framesOf(trace)
	}
	at, origin := o.evidence(), o.Invariant.Origin
	if at.File == origin.File && origin.Span.Contains(at.Span.Start) {
		o.statement = source.Span{Start: at.Span.Start - origin.Span.Start, End: at.Span.End - origin.Span.Start}
	}
	return o
}

// fingerprinter returns a function that hashes the meaning of an invariant, wherever its parts are written. The hash does
// not change when the invariant only moves or is formatted.
func fingerprinter(a *analysis) func(*spec.Invariant) uint64 {
	s := a.Spec
	shared := value.List{s.Library.String(), s.Document.Get("library"), s.Document.Get("constants"), s.Document.Get("types")}
	for name, entry := range s.Document.Map("functions").All() {
		function, _ := entry.(*value.Map)
		shared = append(shared, name, function.Get("binding"), function.Get("arg_types"), function.Get("restype"))
	}
	for _, path := range a.models() {
		if file, err := a.reader(project.Stamps{})(path); err == nil {
			shared = append(shared, file.Text)
		}
	}
	header := digest([]byte(value.JSON(shared)))
	return func(invariant *spec.Invariant) uint64 {
		meaning := value.List{invariant.KindName, invariant.SkipIf, invariant.Description,
			invariant.Category, invariant.RFC, len(invariant.Problems) > 0}
		for _, field := range invariant.Fields {
			meaning = append(meaning, field.Name, field.Plain.JSON)
		}
		return header ^ digest(value.AppendJSON(nil, meaning, jsonout.Compact))
	}
}

func digest(data []byte) uint64 {
	sum := fnv.New64a()
	_, _ = sum.Write(data)
	return sum.Sum64()
}

// record adds outcomes, but keeps any from a run that started later and finished first.
func (s *snapshot) record(a *analysis, fresh []outcome) {
	name, fingerprint := a.file.Name, fingerprinter(a)
	byID := map[string]outcome{}
	if earlier := s.outcomes[name]; earlier != nil {
		byID = maps.Clone(earlier.byID)
	}
	for _, o := range fresh {
		if o.run >= byID[o.ID].run {
			// The invariant would keep the whole tree of this version alive.
			o.fingerprint, o.Invariant = fingerprint(o.Invariant), nil
			byID[o.ID] = o
		}
	}
	s.outcomes = with(s.outcomes, name, newOutcomes(byID))
}

// forget drops some of a spec's outcomes.
func (s *snapshot) forget(name string, stale func(outcome) bool) {
	if known := s.outcomes[name]; known != nil {
		byID := maps.Clone(known.byID)
		maps.DeleteFunc(byID, func(_ string, o outcome) bool { return stale(o) })
		s.outcomes = with(s.outcomes, name, newOutcomes(byID))
	}
}

// standing returns the outcomes that still hold for a spec, in its order and
// tied to its invariants as they are now.
func (s *snapshot) standing(a *analysis) []outcome {
	known := s.outcomes[a.file.Name]
	if known == nil {
		return nil
	}
	var standing []outcome
	fingerprint := fingerprinter(a)
	for _, invariant := range a.Spec.Invariants {
		if o, ran := known.byID[invariant.ID]; ran && o.fingerprint == fingerprint(invariant) {
			o.Invariant = invariant
			standing = append(standing, o)
		}
	}
	return standing
}

func (o outcome) failed() bool { return o.Status == runtime.Fail || o.Status == runtime.Error }

func (o outcome) isWeak() bool { return o.Status == runtime.Pass && len(o.Warnings) > 0 }

func (o outcome) evidence() runtime.Evidence { return *cmp.Or(o.Evidence, &runtime.Evidence{}) }

// message says what happened, and on which implementation.
func (o outcome) message() string {
	message := cmp.Or(o.Message, o.SkipReason)
	if o.implementation != "" {
		message = "on " + o.implementation + ": " + message
	}
	return phrase.VisibleExcept(message, "\n")
}

// blame returns where to show a failure: the invariant's own expected value or call, or else its id.
func (o outcome) blame() source.Span {
	origin, mismatch := o.Invariant.Origin, o.evidence().Mismatch
	start := origin.Span.Start
	if o.statement.End > 0 && start+o.statement.End <= origin.Span.End {
		return source.Span{Start: start + o.statement.Start, End: start + o.statement.End}
	}
	// If the call failed before its check, as with a misspelt function, the expected value is not at fault.
	function := o.Invariant.Field("function")
	if mismatch == nil && function != nil && !strings.HasPrefix(o.Message, "expected ") {
		if function.Shared || function.Node == nil || !overlap(origin.Span, function.Node.Span) {
			return origin.Head
		}
		return function.Node.Extent()
	}
	for _, field := range o.Invariant.Fields {
		expected := o.Invariant.Kind.States(field.Name)
		if mismatch != nil && mismatch.Field != "" {
			expected = o.Invariant.Field(mismatch.Field) != nil && o.Invariant.Field(mismatch.Field).Name == field.Name
		}
		if expected && !field.Shared && field.Node != nil && overlap(origin.Span, field.Node.Span) {
			return field.Node.Extent()
		}
	}
	return origin.Head
}

// diagnostic shows a failure or a warning. The checker has already shown why an
// invariant with problems cannot run.
func (o outcome) diagnostic() (d source.Diagnostic, worthShowing bool) {
	origin := o.Invariant.Origin
	switch {
	case o.failed() && len(o.Invariant.Problems) == 0:
		return source.Diagnostic{File: origin.File, Span: o.blame(), Severity: source.Error, Message: o.message()}, true
	case o.isWeak():
		return source.Diagnostic{File: origin.File, Span: origin.Head, Severity: source.Warning,
			Message: "weak pass: " + phrase.Visible(strings.Join(o.Warnings, "; "))}, true
	case o.evidence().Warning != "":
		return source.Diagnostic{File: origin.File, Span: origin.Head, Severity: source.Warning, Message: o.evidence().Warning}, true
	}
	return d, false
}

// result is an outcome as docs/lsp.md gives it to clients.
type result struct {
	URI             uri.URI            `json:"uri"`
	ID              string             `json:"id"`
	Status          runtime.Status     `json:"status"`
	Message         string             `json:"message"`
	DurationMs      float64            `json:"durationMs"`
	Location        protocol.Location  `json:"location"`
	FailureLocation *protocol.Location `json:"failureLocation,omitzero"`
	Stack           []stackFrame       `json:"stack,omitzero"`
	Expected        *string            `json:"expected,omitzero"`
	Actual          *string            `json:"actual,omitzero"`
	Output          string             `json:"output,omitzero"`
	Warnings        []string           `json:"warnings,omitzero"`
}

func (p places) result(a *analysis, o outcome) result {
	origin, evidence := o.Invariant.Origin, o.evidence()
	r := result{
		URI: p.uriOf(a.file.Name), ID: o.ID, Status: o.Status, Message: o.message(),
		DurationMs: float64(o.Duration.Microseconds()) / 1000,
		Location:   p.location(origin.File, origin.Span),
		Output: phrase.VisibleExcept(strings.ReplaceAll(markdown.Paragraphs(evidence.Variables, evidence.Trace, evidence.Output),
			"\r\n", "\n"), "\n\t"),
	}
	for _, warning := range o.Warnings {
		r.Warnings = append(r.Warnings, phrase.Visible(warning))
	}
	if o.failed() {
		r.FailureLocation = new(p.location(origin.File, o.blame()))
		r.Stack = p.stack(o, *r.FailureLocation)
	}
	if evidence.Mismatch != nil {
		expected, actual := forDiff(evidence.Mismatch.Expected, evidence.Mismatch.Actual)
		m := evidence.Mismatch
		if m.Opaque && m.ActualAs != "" {
			expected, actual = phrase.Visible(cmp.Or(m.ExpectedAs, expected)), phrase.Visible(m.ActualAs)
		}
		r.Expected, r.Actual = &expected, &actual
	}
	return r
}

// forDiff lays two values out alike, so that a line diff finds what differs.
func forDiff(expected, actual value.Value) (string, string) {
	const oneLine = 60
	want, wantsText := expected.(string)
	got, gotText := actual.(string)
	if wantsText && gotText && strings.Contains(want+got, "\n") && !differsInSpace(want, got) {
		return phrase.VisibleExcept(want, "\n\t"), phrase.VisibleExcept(got, "\n\t")
	}
	want, got = value.Source(expected), value.Source(actual)
	switch {
	case differsInSpace(want, got):
		return strings.ReplaceAll(want, "  ", ` \x20`), strings.ReplaceAll(got, "  ", ` \x20`)
	case max(len(want), len(got)) <= oneLine:
		return want, got
	}
	return string(value.AppendJSON(nil, expected, jsonout.Indented)), string(value.AppendJSON(nil, actual, jsonout.Indented))
}

// differsInSpace reports whether two texts would look the same on one line, where editors join white space.
func differsInSpace(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// tally counts results. Errors count as failed, and a weak pass as passed too.
type tally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	Weak    int `json:"weak,omitzero"`
}

func (t *tally) add(o outcome) {
	switch {
	case o.failed():
		t.Failed++
	case o.Status == runtime.Skip:
		t.Skipped++
	case o.isWeak():
		t.Passed++
		t.Weak++
	default:
		t.Passed++
	}
}

func (t tally) total() int { return t.Passed + t.Failed + t.Skipped }

func (t tally) String() string {
	weak := ""
	if t.Weak > 0 {
		weak = fmt.Sprintf(" (%d weak)", t.Weak)
	}
	return fmt.Sprintf("%s: %d passed%s, %d failed, %d skipped", phrase.Count(t.total(), "invariant"), t.Passed, weak, t.Failed, t.Skipped)
}
