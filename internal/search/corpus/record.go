package corpus

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// RecordOptions say what Record may write.
type RecordOptions struct {
	// Implementation, if set, has its known differences recorded, and the oracle
	// is not asked.
	Implementation string
	// Update allows recorded answers, and the pinned version, to be replaced.
	Update bool
	// AcceptsOnly records that a call returns, and not what.
	AcceptsOnly bool
	// Long, unless nil, has the corpora of which the spec holds only the start.
	Long *project.LongCorpora
}

// Recording is what Record did.
type Recording struct {
	// Added counts new answers. Replaced describes each that took the place of another.
	Added    int
	Replaced []Finding
	// Pinned is the oracle's version, if that was written.
	Pinned   string
	Written  []string
	Findings []Finding
}

// Record asks a library every case, and writes down the answers that are missing.
func (s Suite) Record(ctx context.Context, options RecordOptions) (*Recording, error) {
	l, err := s.open(ctx, options.Implementation)
	if err != nil {
		return nil, err
	}
	r := recorder{Suite: s, options: options, library: l, changes: newChanges(s), broken: brokenBindings{}}
	defer r.close()
	use := r.difference
	if l.label == "" {
		other := s.otherVersion(l)
		if other != "" && !options.Update {
			return nil, fmt.Errorf("%s; --update records them all again from this one", other)
		}
		use = r.answer
	}
	lines := sharedLines{first: map[place]answered{}}
	err = r.askAll(ctx, func(inv *spec.Invariant, answer runtime.Answer) {
		lines.note(inv, r.observe(answer))
		use(inv, answer)
	})
	if err = cmp.Or(err, lines.conflict); err != nil {
		return nil, err
	}
	if l.label != "" {
		err = r.noteFailingSteps(ctx)
	}
	if err != nil {
		return nil, err
	}
	// The pin vouches for every answer, so it waits until all are the oracle's.
	if l.label == "" && l.version != s.Spec.OracleVersion() && len(r.Findings) == 0 {
		r.changes.pin, r.Pinned = &l.version, l.version
	}
	return &r.Recording, r.save()
}

// noteFailingSteps names the steps that the implementation fails, since only a person can say that those may differ.
func (r *recorder) noteFailingSteps(ctx context.Context) error {
	steps := slices.DeleteFunc(slices.Clone(r.Spec.Invariants), func(inv *spec.Invariant) bool { return inv.Script == nil })
	if len(steps) == 0 {
		return nil
	}
	job := runtime.Job{Spec: r.Spec, Implementation: r.library.label, Environment: r.Environment, Invariants: steps}
	results, err := runtime.Run(ctx, []runtime.Job{job}, runtime.Options{Timeout: r.Timeout})
	if err != nil {
		return err
	}
	for _, result := range results[0].Results {
		if result.Status == runtime.Fail {
			message := fmt.Sprintf("these steps fail, which cannot be recorded; to accept that, give them `differs: {%s: REASON}`", r.library.label)
			r.Findings = append(r.Findings, Finding{result.Invariant, message})
		}
	}
	return nil
}

// sharedLines finds a line of a corpus that two tables read and get different answers for.
type sharedLines struct {
	first    map[place]answered
	conflict error
}

type place struct {
	file   string
	offset int
}

type answered struct {
	id     string
	answer outcome.Outcome
}

func (s *sharedLines) note(inv *spec.Invariant, answer outcome.Outcome) {
	file := inv.Origin.File
	at := place{file.Name, inv.Origin.Span.Start}
	first, isShared := s.first[at]
	switch {
	case !isShared:
		s.first[at] = answered{inv.ID, answer}
	case s.conflict == nil && answer.Kind != "" && first.answer.Kind != "" && !first.answer.Admits(answer, inv.Number("tolerance")):
		s.conflict = fmt.Errorf("nothing was recorded: two tables read %s:%d, and %s %s where %s %s; give each table a corpus of its own",
			file.Name, file.LineAt(at.offset), first.id, first.answer, inv.ID, answer)
	}
}

type recorder struct {
	Suite
	Recording
	options RecordOptions
	library *library
	// second is the same library in another process, or nil until an answer needs confirming.
	second  *library
	changes *changes
	broken  brokenBindings
	// addedInSpec are the new answers that may yet be refused. Added counts those of corpora until then.
	addedInSpec []*spec.Invariant
}

func (r *recorder) close() {
	r.library.Close()
	if r.second != nil {
		r.second.Close()
	}
}

func (r *recorder) find(inv *spec.Invariant, format string, args ...any) {
	r.Findings = append(r.Findings, r.finding(inv, format, args...))
}

// finding keeps only the name and place of a long corpus's case, since every one of them may have a finding.
func (r *recorder) finding(inv *spec.Invariant, format string, args ...any) Finding {
	if r.options.Long.Has(inv) {
		inv = &spec.Invariant{ID: inv.ID, Origin: inv.Origin}
	}
	return Finding{inv, fmt.Sprintf(format, args...)}
}

func (r *recorder) countAdded(inv *spec.Invariant) {
	if inv.Origin.File == r.Spec.File {
		r.addedInSpec = append(r.addedInSpec, inv)
	} else {
		r.Added++
	}
}

// askAll asks the cases that the spec holds, and then those of its long corpora as they are read.
func (r *recorder) askAll(ctx context.Context, use func(*spec.Invariant, runtime.Answer)) (err error) {
	const batchSize = 2048
	batch := slices.DeleteFunc(Cases(r.Spec), r.options.Long.Has)
	asked, total := 0, len(batch)+r.options.Long.Size()
	suite := r.Suite
	suite.Progress = func(activity string, done, _ int) { r.progress(activity, asked+done, total) }
	ask := func() {
		size := len(batch)
		if err == nil {
			err = r.askConfirmed(ctx, suite, r.runnable(batch), use)
		}
		asked, batch = asked+size, nil
	}
	mistakes := r.options.Long.Each(func(inv *spec.Invariant) {
		if inv.KindName == outcome.KindName {
			batch = append(batch, inv)
		}
		if len(batch) >= batchSize {
			ask()
		}
	})
	ask()
	return cmp.Or(err, mistakes)
}

// askConfirmed passes on the answers to some cases. One that could be written must come again from a second process,
// which gets the cases in the opposite order, so that neither chance nor what an earlier case left behind is recorded.
func (r *recorder) askConfirmed(
	ctx context.Context, suite Suite, cases []*spec.Invariant, use func(*spec.Invariant, runtime.Answer),
) error {
	var answers []runtime.Answer
	var doubted []*spec.Invariant
	err := suite.askCases(ctx, r.library, cases, func(inv *spec.Invariant, answer runtime.Answer) {
		answers = append(answers, answer)
		if r.isNew(inv, answer) {
			doubted = append(doubted, inv)
		}
	})
	if err == nil && doubted != nil && r.second == nil {
		r.second, err = r.open(ctx, r.library.label)
	}
	if err != nil {
		return err
	}
	slices.Reverse(doubted)
	repeats := map[*spec.Invariant]outcome.Outcome{}
	suite.Progress = nil
	err = suite.askCases(ctx, r.second, doubted, func(inv *spec.Invariant, answer runtime.Answer) { repeats[inv] = answer.Outcome() })
	if err != nil {
		return err
	}
	for i, inv := range cases {
		first := r.observe(answers[i])
		if repeat, wasAsked := repeats[inv]; wasAsked && !first.Admits(repeat, inv.Number("tolerance")) {
			r.find(inv, "it %s, but in another process it %s; the answer is random, or depends on other cases", first, repeat)
		} else {
			use(inv, answers[i])
		}
	}
	return nil
}

// isNew reports whether an answer is one that the case does not state, and that could be recorded.
func (r *recorder) isNew(inv *spec.Invariant, answer runtime.Answer) bool {
	observed, tolerance := answer.Outcome(), inv.Number("tolerance")
	return observed.Kind != "" && observed.Kind != outcome.Crashes && !r.Spec.Library.Backend.IsPure &&
		!outcome.Of(inv).Admits(observed, tolerance) && !outcome.Known(inv, r.library.label).Admits(observed, tolerance)
}

func (r *recorder) runnable(cases []*spec.Invariant) []*spec.Invariant {
	return slices.DeleteFunc(cases, func(inv *spec.Invariant) bool {
		isSkipped := r.library.skips(inv)
		switch {
		case outcome.Of(inv).Kind != "":
		case r.library.label != "":
			r.find(inv, "no answer to differ from; record the oracle's first")
			return true
		case isSkipped:
			r.find(inv, "no answer, and it is skipped here; write one, or record it where it runs")
		}
		return isSkipped
	})
}

func (r *recorder) observe(answer runtime.Answer) outcome.Outcome {
	observed := answer.Outcome()
	if r.options.AcceptsOnly && observed.Kind == outcome.Returns {
		return outcome.Outcome{Kind: outcome.Accepts}
	}
	return observed
}

// answer records what the oracle said.
func (r *recorder) answer(inv *spec.Invariant, answer runtime.Answer) {
	recorded, observed := outcome.Of(inv), r.observe(answer)
	switch {
	case observed.Kind == "":
		r.Findings = r.broken.report(r.Findings, r.library, inv, answer)
		return
	case observed.Kind == outcome.Crashes:
		r.find(inv, "the oracle %s, which is no answer", answer)
		return
	case recorded.Admits(answer.Outcome(), inv.Number("tolerance")):
		return
	case recorded.Kind == "":
		r.countAdded(inv)
	case r.options.Update:
		r.Replaced = append(r.Replaced, r.finding(inv, "now %s; before, it %s", observed, recorded))
	default:
		r.find(inv, "the case says that it %s, but the oracle %s; --update replaces the answer", recorded, answer)
		return
	}

	r.changes.setAnswer(inv, observed)
	if answer.Unspecified != "" && inv.Text("unspecified") == "" {
		r.changes.annotate(inv, "unspecified", answer.Unspecified)
	}
	if answer.Standard != "" && inv.Text("standard") == "" {
		r.changes.annotate(inv, "standard", answer.Standard)
	}
	// An author's credit stays; an earlier oracle's is out of date.
	source := inv.Text("source")
	if source == "" || strings.HasPrefix(source, r.Spec.Library.String()) && !isFound(inv) {
		r.changes.annotate(inv, "source", r.credit(r.library))
	}
	differs := differences(inv,
		func(_ string, known outcome.Outcome) bool { return !observed.Admits(known, 0) })
	if differs.Len() < inv.Map("differs").Len() {
		r.changes.setDifferences(inv, differs)
	}
}

// difference records what an implementation said, where the oracle says otherwise.
func (r *recorder) difference(inv *spec.Invariant, answer runtime.Answer) {
	label, observed := r.library.label, r.observe(answer)
	if outcome.Of(inv).Kind.HasValue() {
		observed = answer.Outcome() // That it accepts would be no difference.
	}
	standing := outcome.Judge(r.Spec, inv, label, answer.Outcome())
	differs := differences(inv, func(other string, _ outcome.Outcome) bool { return other != label || standing != outcome.Gone })
	switch {
	case observed.Kind == "":
		r.Findings = r.broken.report(r.Findings, r.library, inv, answer)
		return
	case standing == outcome.Disagrees:
		r.countAdded(inv)
	case standing != outcome.Gone && standing != outcome.Changed:
		return
	case r.options.Update:
		r.Replaced = append(r.Replaced, r.finding(inv, "%s now %s; before, it %s", label, observed, outcome.Known(inv, label)))
	default:
		r.find(inv, "the case says that %s %s, but it %s; --update replaces that", label, outcome.Known(inv, label), answer)
		return
	}
	if standing != outcome.Gone {
		differs.Set(label, value.NewMap(observed.Field()))
	}
	r.changes.setDifferences(inv, differs)
}

// differences returns those entries of a case's `differs` that are kept, in the
// rich form.
func differences(inv *spec.Invariant, keep func(label string, known outcome.Outcome) bool) *value.Map {
	kept := value.NewMap()
	for label := range inv.Map("differs").All() {
		known := outcome.Known(inv, label)
		if keep(label, known) {
			kept.Set(label, value.NewMap(known.Field()))
		}
	}
	return kept
}

func (r *recorder) save() error {
	written, refused, err := r.changes.save()
	r.Written, r.Findings = written, append(r.Findings, refused...)
	isRefused := map[*spec.Invariant]bool{}
	for _, finding := range refused {
		isRefused[finding.Case], r.Pinned = true, ""
	}
	r.Added += len(slices.DeleteFunc(r.addedInSpec, func(inv *spec.Invariant) bool { return isRefused[inv] }))
	r.Replaced = slices.DeleteFunc(r.Replaced, func(f Finding) bool { return isRefused[f.Case] })
	return err
}
