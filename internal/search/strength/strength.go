// Package strength measures a spec by mutation testing: it makes one function of the library wrong at a time, and
// counts the wrong libraries that some invariant catches.
package strength

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// subject is an invariant that passes on the real library.
type subject struct {
	*spec.Invariant
	survey runtime.TrialVerdict
	// leavesState is set if it fails when repeated in the same process.
	leavesState bool
	// hasMutants is set if it calls a function that is made wrong.
	hasMutants         bool
	catches, wasDenied bool
	// untried lists the mutants that it could catch and has not yet been run against.
	untried []*mutant
}

// isIdle reports whether the invariant adds nothing to the score.
func (s *subject) isIdle() bool {
	if len(s.survey.Calls) == 0 {
		return len(s.survey.Reached) == 0 // It may still reach the library through an operator or a property.
	}
	return s.hasMutants && !s.catches && !s.wasDenied
}

type measurement struct {
	session *runtime.Session
	// command is set only if the library is a command.
	command  *wrong.Command
	subjects []*subject
	uses     map[string]*usage
	mutants  []*mutant
	// isStateless is set if every trial runs in a new process, and every subject passes when repeated. Controls are
	// then unnecessary.
	isStateless bool
	result      *Result
}

// Measure runs a spec against wrong libraries made from the session's, which must be confined.
func Measure(ctx context.Context, session *runtime.Session, s *spec.Spec) (*Result, error) {
	m := &measurement{session: session, result: &Result{Spec: s}, uses: map[string]*usage{}}
	verdicts, err := session.Trace(ctx, surveyTrials(s.Invariants))
	if err != nil {
		return nil, err
	}
	code, err := session.Listing(ctx, plan.Graph)
	if err != nil {
		return nil, err
	}
	if err := m.listFunctions(ctx, verdicts); err != nil {
		return nil, err
	}
	m.sortInvariants(verdicts)
	scope, names := spec.ScopeOf(s), slices.Sorted(maps.Keys(m.uses))
	if err := scope.Check(names); err != nil {
		return nil, err
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !scope.Has(name) }) {
		m.addFunction(m.uses[name])
	}
	if err := m.tryAll(ctx); err != nil {
		return nil, err
	}
	m.divideCode(code)
	m.conclude()
	return m.result, nil
}

// Survey runs each invariant on the real library, and reports its calls.
func Survey(ctx context.Context, session *runtime.Session, invariants []*spec.Invariant) ([]runtime.TrialVerdict, error) {
	return session.Try(ctx, surveyTrials(invariants), false)
}

func surveyTrials(invariants []*spec.Invariant) []runtime.Trial {
	trials := make([]runtime.Trial, len(invariants))
	for i, inv := range invariants {
		trials[i] = runtime.Trial{Invariant: inv, Library: &wrong.Library{Way: wrong.Survey}}
	}
	return trials
}

func (m *measurement) listFunctions(ctx context.Context, verdicts []runtime.TrialVerdict) error {
	if m.result.Spec.Library.Backend.Driver == kinds.Command {
		return m.divideCommand(ctx, verdicts)
	}
	names, err := m.session.Names(ctx, false)
	for _, name := range names {
		if name.IsOwnFunction() {
			// Only a call shows whether a function with no known signature takes arguments.
			isGuess := len(name.Parameters) == 0 && (name.Parameters == nil || name.Code == "")
			takes := isGuess || len(name.Parameters) > 0
			m.uses[name.Name] = &usage{Call: wrong.Call{Function: name.Name, TakesArguments: takes, IsGuess: isGuess, Code: name.Code}}
		}
	}
	if names == nil {
		for name := range m.result.Spec.Document.Map("functions").All() {
			m.uses[name] = &usage{Call: wrong.Call{Function: name, TakesArguments: true, IsGuess: true}}
		}
	}
	return err
}

// sortInvariants makes a subject of each passing invariant, and records why each of the others is left out.
func (m *measurement) sortInvariants(verdicts []runtime.TrialVerdict) {
	r := m.result
	for i, v := range verdicts {
		inv := r.Spec.Invariants[i]
		switch {
		case !v.Ran && inv.Kind != nil && inv.Kind.Calls == nil && len(inv.Problems) == 0:
			r.Idle = append(r.Idle, inv.ID)
		case !v.Ran:
			r.NotRun++
		case v.Denied != "":
			r.Denied = append(r.Denied, Denial{Invariant: inv.ID, Reason: v.Denied})
		case !v.Passed:
			r.Failing = append(r.Failing, inv.ID)
		default:
			s := &subject{Invariant: inv, survey: v}
			m.subjects = append(m.subjects, s)
			for _, call := range v.Calls {
				m.usageOf(call).add(s, call)
			}
			continue
		}
		m.noteLeftOut(inv, v)
	}
}

// noteLeftOut marks the functions of an invariant that is left out, so that they are not reported as never called.
func (m *measurement) noteLeftOut(inv *spec.Invariant, v runtime.TrialVerdict) {
	for _, call := range v.Calls {
		if u := m.uses[call.Function]; u != nil {
			u.isCalledInVain = true
		}
	}
	if inv.Kind == nil || inv.Kind.Calls == nil || len(inv.Problems) > 0 {
		return
	}
	// The invariant may have failed before a call, or crashed before reporting it, so also go by what it names.
	for _, path := range inv.Kind.Calls(inv) {
		name, _, _ := strings.Cut(path, "(")
		if u := m.uses[name]; u != nil {
			u.isCalledInVain = true
		}
	}
}

func (m *measurement) conclude() {
	r := m.result
	for _, s := range m.subjects {
		if s.isIdle() {
			r.Idle = append(r.Idle, s.ID)
		}
	}
	for _, f := range r.Functions {
		u := m.uses[f.Name]
		for _, made := range u.mutants {
			switch {
			case made.caught:
				f.note(made)
			case u.isImpossible(made):
			case made.denial == nil:
				f.note(made)
			case !slices.Contains(r.Denied, *made.denial):
				r.Denied = append(r.Denied, *made.denial)
			}
		}
		f.noteCode(u.code)
	}
	r.weigh()
	// Among equally weak functions, put the called ones first, since they are easier to improve.
	slices.SortStableFunc(r.Functions, func(a, b *Function) int {
		return cmp.Or(cmp.Compare(a.Tally().Score(), b.Tally().Score()), cmp.Compare(b.Calls, a.Calls))
	})
}
