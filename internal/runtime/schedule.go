package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

// schedule runs one job's invariants in order. It decides by itself those that need no library, such as skips and
// errors, and hands the rest to the session in batches.
type schedule struct {
	session    *Session
	conditions conditions
	isolate    bool
	// confirmer is nil unless Options.Confirm is set.
	confirmer *confirmer
	// used is set once the session's process has run an invariant.
	used bool
	// broken is the error that stopped the library from running, or nil.
	broken error

	invariants []*spec.Invariant
	results    []Result
	onResult   func(Result)
	reported   int
}

func runJob(ctx context.Context, available *drivers, job Job, opts Options, onResult func(Result)) (result SpecResult) {
	result = SpecResult{Spec: job.Spec, Implementation: job.Implementation}
	target, err := targetOf(job, opts)
	if err != nil {
		result.Err = err
		return result
	}
	s := schedule{session: newSession(target, available), isolate: opts.Isolate, onResult: onResult}
	defer func() {
		s.session.unload()
		result.Files, result.LoadFailed = slices.Sorted(maps.Keys(s.session.files)), s.broken != nil
	}()
	if opts.Confirm > 0 && opts.Debugger == nil {
		s.confirmer, s.session.repeated = &confirmer{target: target, left: opts.Confirm}, maxReruns
		defer s.confirmer.close()
	}
	s.broken = s.session.load(ctx)
	_, failedToLoad := errors.AsType[*backend.LoadError](s.broken)
	if s.broken == nil {
		result.LibVersion = s.session.Version(ctx)
	} else if !failedToLoad {
		result.Err = s.broken
		return result
	}

	s.conditions.version = result.LibVersion
	result.Warnings = versionWarnings(target, result.LibVersion)
	switch {
	case job.Batches != nil:
		for batch := range job.Batches {
			listed := slices.DeleteFunc(s.run(ctx, batch), isPlainPass)
			result.Results, result.Unlisted = append(result.Results, listed...), result.Unlisted+len(batch)-len(listed)
		}
	case job.Invariants != nil:
		result.Results = s.run(ctx, job.Invariants)
	default:
		result.Results = s.run(ctx, job.Spec.Invariants)
	}
	return result
}

func isPlainPass(r Result) bool {
	return r.Status == Pass && r.Difference == "" && len(r.Warnings) == 0
}

func (s *schedule) run(ctx context.Context, invariants []*spec.Invariant) []Result {
	s.invariants, s.results, s.reported = invariants, make([]Result, len(invariants)), 0
	var open []int
	for i, inv := range s.invariants {
		s.results[i] = s.settle(inv)
		s.results[i].ID, s.results[i].Invariant = inv.ID, inv
		if s.results[i].Status == "" {
			open = append(open, i)
		}
	}
	s.reportSettled()
	for len(open) > 0 && ctx.Err() == nil {
		size := s.batchSize(open)
		s.runBatch(ctx, open[:size])
		s.session.postMortem(ctx, s.results[open[0]])
		open = open[size:]
	}
	return s.results
}

// settle decides an invariant that needs no library. For any other it returns a Result with no Status.
func (s *schedule) settle(inv *spec.Invariant) Result {
	if len(inv.Problems) > 0 {
		return Result{Status: Error, Message: inv.Problems[0].Message}
	}
	if inv.Kind == nil {
		return Result{Status: Error, Message: fmt.Sprintf("there is no kind %q", inv.KindName)}
	}
	result := s.conditions.decide(inv.SkipIf)
	if result.Status != "" {
		return result
	}
	library := s.session.target.Library
	if inv.Kind.On&library.Backend.Runs == 0 {
		reason := fmt.Sprintf("%s cannot run on %s", inv.KindName, library)
		if library.Label == "" {
			return Result{Status: Error, Message: reason}
		}
		return Result{Status: Skip, SkipReason: reason, Message: "skipped because " + reason}
	}
	reason := outcome.SkipReason(inv, s.session.target.Library.Label)
	if (isCase(inv) || isOwnField(inv, "skip")) && reason != "" {
		return Result{Status: Skip, SkipReason: reason, Message: "skipped: " + strings.ReplaceAll(reason, "\n", " ")}
	}
	if inv.Kind.Calls == nil {
		return compareConstant(s.session.target.Spec, inv)
	}
	return Result{}
}

func compareConstant(s *spec.Spec, inv *spec.Invariant) Result {
	verdict, declared := planner.Constant(s, inv)
	if !declared {
		return Result{Status: Error, Message: "the spec declares no constant " + inv.Text("name")}
	}
	return resultOf(verdict, 0)
}

// batchSize counts how many of the leading invariants can run as one batch: those with the same style and driver.
func (s *schedule) batchSize(open []int) int {
	first, size := s.invariants[open[0]], 1
	for ; !s.isolate && !s.session.isDebugged() && size < len(open); size++ {
		next := s.invariants[open[size]]
		if styleOf(next) != styleOf(first) || s.session.planner.Driver(next) != s.session.planner.Driver(first) {
			break
		}
	}
	return size
}

// style says which method of a Session runs an invariant.
type style uint8

const (
	asKind style = iota
	asCase
	asSteps
	asProperty
)

func styleOf(inv *spec.Invariant) style {
	switch {
	case isCase(inv):
		return asCase
	case inv.Script == nil:
		return asKind
	case inv.Script.ForAll == nil:
		return asSteps
	}
	return asProperty
}

func isCase(inv *spec.Invariant) bool { return inv.KindName == outcome.KindName }

func (s *schedule) runBatch(ctx context.Context, indices []int) {
	if s.isolate && s.used && s.broken == nil {
		s.broken = s.session.load(ctx)
	}
	if s.broken == nil {
		batch := make([]*spec.Invariant, len(indices))
		for i, index := range indices {
			batch[i] = s.invariants[index]
		}
		s.used = true
		run := [...]func(*Session, context.Context, []*spec.Invariant, func(int, Result)) error{
			asKind: (*Session).run, asCase: (*Session).runCases, asSteps: (*Session).runSteps, asProperty: (*Session).runProperties,
		}[styleOf(batch[0])]
		s.broken = run(s.session, ctx, batch, func(i int, result Result) {
			if s.confirmer != nil {
				s.confirmer.confirm(ctx, batch[i], &result)
			}
			s.record(indices[i], withKnownDifference(result, batch[i], s.session.target.Library.Label))
		})
	}
	for _, index := range indices {
		if s.results[index].Status == "" && ctx.Err() == nil {
			s.record(index, notRun(s.broken))
		}
	}
}

func notRun(reason error) Result {
	if failed, ok := errors.AsType[*backend.LoadError](reason); ok {
		return Result{Status: Fail, Message: failed.Error(), Evidence: failed.Evidence}
	}
	return Result{Status: Fail, Message: fmt.Sprint("could not run: ", reason)}
}

func (s *schedule) record(index int, result Result) {
	inv := s.invariants[index]
	result.ID, result.Invariant, result.Message = inv.ID, inv, strings.ReplaceAll(result.Message, "\n", " ")
	s.results[index] = result
	s.reportSettled()
}

func (s *schedule) reportSettled() {
	for ; s.reported < len(s.results) && s.results[s.reported].Status != ""; s.reported++ {
		s.onResult(s.results[s.reported])
	}
}
