// Package strength measures a spec by the wrong libraries that it catches.
package strength

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// mostParts bounds the parts that are tried of one function's answers.
const mostParts = 24

// subject is an invariant that passes on the real library.
type subject struct {
	*spec.Invariant
	survey runtime.TrialVerdict
	// leavesState says that it passes only once in a process.
	leavesState        bool
	catches, wasDenied bool
	// untried are the mutants that it could catch and has not met.
	untried []*mutant
}

// mutant is one wrong library.
type mutant struct {
	wrong.Library
	// first is the invariant that gets the first answer.
	first  *subject
	caught bool
	// denial is from a trial that was stopped, or nil.
	denial  *Denial
	untried []*subject
}

type measurement struct {
	session  *runtime.Session
	subjects []*subject
	mutants  []*mutant
	result   *Result
}

// Measure runs a spec against wrong libraries made from the session's, which must be confined.
func Measure(ctx context.Context, session *runtime.Session, s *spec.Spec) (*Result, error) {
	m := &measurement{session: session, result: &Result{Spec: s}}
	public, err := session.Functions(ctx)
	if err == nil {
		err = m.survey(ctx, s.Invariants)
	}
	if err != nil {
		return nil, err
	}
	m.plan(public)
	// Most mutants fall to the first invariant that meets them, so the waves start small.
	for size := 1; ; size *= 4 {
		pairs := m.nextWave(size)
		if len(pairs) == 0 {
			break
		}
		if err := m.try(ctx, pairs); err != nil {
			return nil, err
		}
	}
	m.conclude()
	return m.result, nil
}

// Survey runs each invariant on the real library, and reports its calls.
func Survey(ctx context.Context, session *runtime.Session, invariants []*spec.Invariant) ([]runtime.TrialVerdict, error) {
	trials := make([]runtime.Trial, len(invariants))
	for i, inv := range invariants {
		trials[i] = runtime.Trial{Invariant: inv, Library: &wrong.Library{Way: wrong.Survey}}
	}
	return session.Try(ctx, trials, false)
}

func (m *measurement) survey(ctx context.Context, invariants []*spec.Invariant) error {
	verdicts, err := Survey(ctx, m.session, invariants)
	if err != nil {
		return err
	}
	var again []runtime.Trial
	for i, v := range verdicts {
		switch inv := invariants[i]; {
		case !v.Ran && inv.Kind != nil && inv.Kind.Calls == nil && len(inv.Problems) == 0:
			m.result.Idle = append(m.result.Idle, inv.ID)
		case !v.Ran:
			m.result.NotRun++
		case v.Denied != "":
			m.result.Denied = append(m.result.Denied, Denial{Invariant: inv.ID, Reason: v.Denied})
		case !v.Passed:
			m.result.Failing = append(m.result.Failing, inv.ID)
		case len(v.Calls) == 0:
			m.result.Idle = append(m.result.Idle, inv.ID)
		default:
			m.subjects, again = append(m.subjects, &subject{Invariant: inv, survey: v}), append(again, runtime.Trial{Invariant: inv})
		}
	}
	if len(verdicts) > 1 && !slices.ContainsFunc(verdicts, func(v runtime.TrialVerdict) bool { return v.Ran && !v.Fresh }) {
		return nil
	}
	// An invariant that fails when it is merely repeated would seem to catch everything.
	repeated, err := m.session.Try(ctx, again, false)
	for i, v := range repeated {
		m.subjects[i].leavesState = !v.Passed
	}
	return err
}

// plan makes the functions of the result, and the mutants of those that are called.
func (m *measurement) plan(public []wrong.Call) {
	type usage struct {
		wrong.Call
		count   int
		first   *subject
		callers []*subject
		parts   []string
		showing map[string][]*subject
		// answers says that some call gave more than nothing.
		answers bool
	}
	uses := map[string]*usage{}
	for _, call := range public {
		uses[call.Function] = &usage{Call: call}
	}
	addOnce := func(subjects []*subject, s *subject) []*subject {
		if len(subjects) > 0 && subjects[len(subjects)-1] == s {
			return subjects
		}
		return append(subjects, s)
	}
	for _, s := range m.subjects {
		for _, call := range s.survey.Calls {
			u := cmp.Or(uses[call.Function], &usage{})
			if uses[call.Function] = u; u.count == 0 {
				u.showing, u.TakesArguments = map[string][]*subject{}, u.TakesArguments && !u.IsGuess
			}
			u.count, u.callers, u.TakesArguments = u.count+1, addOnce(u.callers, s), u.TakesArguments || call.TakesArguments
			u.answers = u.answers || call.Returned && !call.IsUndefined && (len(call.Answer) == 0 || call.Answer[0] != nil)
			if call.Returned && u.first == nil {
				u.first, u.Answer, u.IsHandle = s, call.Answer, call.IsHandle
			}
			for _, part := range call.Parts {
				if u.showing[part] == nil && len(u.parts) < mostParts {
					u.parts = append(u.parts, part)
				}
				u.showing[part] = addOnce(u.showing[part], s)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		u := uses[name]
		f := &Function{Name: name, Calls: u.count}
		m.result.Functions = append(m.result.Functions, f)
		add := func(way wrong.Way, part string, callers []*subject) {
			made := &mutant{Library: wrong.Library{Way: way, Function: name, Part: part}, first: u.first, untried: slices.Clone(callers)}
			if way == wrong.Constant {
				made.First = append(value.List{}, u.Answer...)
			}
			for _, s := range callers {
				s.untried = append(s.untried, made)
			}
			m.mutants, f.mutants = append(m.mutants, made), append(f.mutants, made)
		}
		add(wrong.Throws, "", u.callers)
		add(wrong.Hollow, "", u.callers)
		if u.first == nil {
			u.callers = nil // No check has seen an answer.
		}
		if u.TakesArguments && !u.IsHandle && (u.answers || u.first == nil) {
			add(wrong.Constant, "", u.callers)
		}
		for _, part := range u.parts {
			add(wrong.Off, part, u.showing[part])
		}
		if f.neverAnswers = u.first == nil; f.neverAnswers {
			add(wrong.Off, "", nil)
		}
	}
}

type pair struct {
	subject *subject
	mutant  *mutant
}

// nextWave gives some more partners to each invariant that has caught nothing, and each mutant that is not caught.
func (m *measurement) nextWave(size int) (pairs []pair) {
	meet := func(s *subject, wrong *mutant) {
		pairs = append(pairs, pair{s, wrong})
		s.untried = slices.DeleteFunc(s.untried, func(other *mutant) bool { return other == wrong })
		if i := slices.Index(wrong.untried, s); i == 0 {
			wrong.untried = wrong.untried[1:]
		} else {
			wrong.untried = slices.Delete(wrong.untried, i, i+1)
		}
	}
	for _, s := range m.subjects {
		for n := 0; n < size && !s.catches && len(s.untried) > 0; n++ {
			meet(s, s.untried[0])
		}
	}
	for _, wrong := range m.mutants {
		for n := 0; n < size && !wrong.caught && len(wrong.untried) > 0; n++ {
			meet(wrong.untried[0], wrong)
		}
	}
	return pairs
}

func (p pair) trial() runtime.Trial {
	library := p.mutant.Library
	library.IsFirst, library.Allowed = p.mutant.first == p.subject, p.subject.survey.Digests
	return runtime.Trial{Invariant: p.subject.Invariant, Library: &library, Timeout: time.Second + 10*p.subject.survey.Duration}
}

func (p pair) record(v runtime.TrialVerdict) {
	if v.Denied != "" {
		p.subject.wasDenied = true
		p.mutant.denial = &Denial{Invariant: p.subject.ID, Function: p.mutant.Function, Reason: v.Denied}
	} else if v.Met && !v.Passed {
		p.subject.catches, p.mutant.caught = true, true
	}
}

func (m *measurement) try(ctx context.Context, pairs []pair) error {
	var warm []pair
	var trials []runtime.Trial
	for _, p := range pairs {
		if !p.subject.leavesState {
			warm, trials = append(warm, p), append(trials, p.trial())
		} else if err := m.tryAfresh(ctx, p); err != nil {
			return err
		}
	}
	verdicts, err := m.session.Try(ctx, trials, false)
	for i, v := range verdicts {
		warm[i].record(v)
	}
	return err
}

// tryAfresh starts a process, and first runs the invariants that came before, whose state may be needed.
func (m *measurement) tryAfresh(ctx context.Context, p pair) error {
	if p.subject.catches && p.mutant.caught {
		return nil
	}
	var trials []runtime.Trial
	for _, earlier := range m.subjects[:slices.Index(m.subjects, p.subject)] {
		trials = append(trials, runtime.Trial{Invariant: earlier.Invariant})
	}
	verdicts, err := m.session.Try(ctx, append(trials, p.trial()), true)
	if err == nil {
		p.record(verdicts[len(trials)])
	}
	return err
}

func (m *measurement) conclude() {
	r := m.result
	for _, s := range m.subjects {
		if !s.catches && !s.wasDenied {
			r.Idle = append(r.Idle, s.ID)
		}
	}
	for _, f := range r.Functions {
		for _, wrong := range f.mutants {
			if wrong.caught || wrong.denial == nil {
				f.note(wrong)
			} else if !slices.Contains(r.Denied, *wrong.denial) {
				r.Denied = append(r.Denied, *wrong.denial)
			}
		}
		f.mutants = nil
	}
	// Of equally weak functions, one that is called is nearer to being mended.
	slices.SortStableFunc(r.Functions, func(a, b *Function) int {
		return cmp.Or(cmp.Compare(a.Tally().Score(), b.Tally().Score()), cmp.Compare(b.Calls, a.Calls))
	})
}
