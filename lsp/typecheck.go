package lsp

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/bridge"
)

// checkingPause is the wait after an edit before an engine is asked for mistakes. Asking while the user types would delay
// the engine's completions.
const checkingPause = 400 * time.Millisecond

// typeCheck is what an engine found in one version of a spec, under some settings.
type typeCheck struct {
	spec     *analysis
	settings settings
	mistakes []introspect.Mistake
}

// checkOf returns the engine's findings for a spec, or nil if this version has not been checked under these settings.
func (e *engines) checkOf(now *snapshot, a *analysis) *typeCheck {
	stored, _ := e.mistakes.Load(a.file.Name)
	last, _ := stored.(*typeCheck)
	if last == nil || last.spec != a || !reflect.DeepEqual(last.settings, now.settings) {
		return nil
	}
	return last
}

// withTypeMistakes adds what an engine has found so far, and never waits for it.
func (s *server) withTypeMistakes(now *snapshot, a *analysis, found []source.Diagnostic) []source.Diagnostic {
	check := s.engines.checkOf(now, a)
	if check == nil {
		wake(s.engines.wanted)
		return found
	}
	ask := s.remembered(now, a)
	for _, mistake := range check.mistakes {
		isReported := slices.ContainsFunc(found, func(d source.Diagnostic) bool {
			return d.File == mistake.File && d.Span == mistake.Span && d.Severity != source.Hint
		})
		// Stubs can be incomplete, so a name that the loaded library has is not reported.
		owner, err := ask(mistake.Owner)
		if errors.Is(err, introspect.ErrPending) && mistake.Code == codes.UnknownName {
			continue
		}
		isThere := owner != nil && (mistake.Code == codes.UnknownName && owner.Has(mistake.Name) ||
			mistake.Role == introspect.Keyword && slices.Contains(owner.Keywords, mistake.Name))
		d, isWanted := mistake.Diagnostic(a.Loaded)
		if isWanted && !isReported && !isThere {
			found = append(found, d)
		}
	}
	return found
}

// keepCheckingTypes asks the engines about each open spec that has changed.
func (s *server) keepCheckingTypes() {
	for {
		select {
		case <-s.engines.wanted:
		case <-s.ctx.Done():
			return
		}
		if !s.awaitPause(checkingPause) {
			return
		}
		now := s.snapshot()
		for name := range s.engines.mistakes.Range {
			if now.documents[name.(string)] == nil {
				s.engines.mistakes.Delete(name)
			}
		}
		for _, spec := range now.specs() {
			s.guard(func() { s.checkTypes(now, spec.analysis()) })
		}
	}
}

func (s *server) checkTypes(now *snapshot, a *analysis) {
	if s.engines.checkOf(now, a) != nil {
		return
	}
	check := &typeCheck{spec: a, settings: now.settings}
	defer s.publishIfFound(check)
	invariants := bridge.Invariants(a.Loaded)
	if len(invariants) == 0 {
		return
	}
	engine := s.engineFor(now, a, a.Spec.Library.Backend.Driver)
	if engine == nil {
		return
	}
	var err error
	check.mistakes, err = bridge.Bridge{Engine: engine, Dir: a.dir}.Mistakes(s.ctx, invariants)
	if err != nil && s.ctx.Err() == nil {
		s.logOnce(engine.Path + " did not check the spec's types: " + err.Error())
	}
}

func (s *server) publishIfFound(check *typeCheck) {
	s.engines.mistakes.Store(check.spec.file.Name, check)
	if len(check.mistakes) > 0 {
		s.publishSoon()
	}
}
