package engine

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Target is a public name, with what the search has learnt of it.
type Target struct {
	outline.Name
	// IsWanted is false for one that is called only to make objects for others.
	IsWanted bool
	// IsFound marks a method that the outline lacks, of an object that some call returned.
	IsFound bool
	// Pool has the trials that showed something new.
	Pool []*Trial
	// Trouble says why it is no longer called, or is "".
	Trouble string
	// Refusal is what a call with arguments of the wrong type last gave.
	Refusal string

	// Family is the same for a method and those that inherit it.
	Family string
	// Inputs counts the scripts that have been made for it.
	Inputs int

	params []*param
	// function is set for one of the spec's own.
	function *Function
	// isExhausted says that next to no new input could be made for its latest batch.
	isExhausted bool
	// space has the types that the spec declares.
	space     types.Space
	generator *generate.Generator
	// In JavaScript, isNew marks a class, and isChained a method, which may well return its own object.
	isNew, isChained bool
	// isSetter marks a function that has only ever returned nothing, so that it may well change the library's state.
	isSetter, isStopped atomic.Bool
	hasAnswered         bool
	// isUnsteady says that it asks the clock or chance. Its answers must not steer the search, or a seed would not repeat it.
	isUnsteady bool

	// met has the features of its trials, and gathered those of its batches that were traced as a whole.
	met, gathered map[Feature]bool
	// functions are those that its trials have entered, and frontier counts their lines that no trial has reached.
	functions []Feature
	frontier  int
	// results is a sample of the data that it has returned.
	results []*syntax.Expr
	// options are the keys that its code reads from a mapping of options.
	options []string
	// optionSorts has what each option takes. All targets share it.
	optionSorts map[string][]sort
	// serials matches the numbers in its answers that change from call to call, or is nil.
	serials *regexp.Regexp
	// hasCode says that some trial has shown lines, and isInSpec that the spec calls it.
	hasCode, isInSpec bool
	hasTriedPalette   bool
	// examples are the scripts that people wrote, and pioneers those that reached new code.
	examples   []Script
	pioneers   []*Trial
	neighbours neighbours
	// unasked are examples to run first. waiting are made-up scripts that get half of each batch.
	unasked, waiting []Script
	// largest bounds the integers that it is given.
	largest float64
	// slowest is the longest that one of its trials has taken, and suspicion counts the scripts with it that have crashed.
	slowest   time.Duration
	suspicion int
	// due orders the targets: the one with the least goes next.
	due                     float64
	batches, stale, crashes int
}

// Stop has the search leave the target. Any goroutine may call it.
func (t *Target) Stop() { t.isStopped.Store(true) }

// Postpone has the target wait until the others rest. It is for before the search.
func (t *Target) Postpone() { t.due = math.MaxFloat32 }

// IsUndecided reports whether the search is still finding out the types of its parameters.
func (t *Target) IsUndecided() bool { return t.batches < 3 }

// RefusesAll reports whether there is nothing more to the target than to raise: it has no input to get right.
func (t *Target) RefusesAll() bool {
	return len(t.Pool) > 0 && !slices.ContainsFunc(t.Pool, func(trial *Trial) bool {
		return !trial.IsWhole() || trial.Last().Raised == nil || !slices.Contains(trial.Last().Raised.Classes, "NotImplementedError")
	})
}

// HasWorked reports whether some call with arguments of the right types has returned.
func (t *Target) HasWorked() bool {
	return slices.ContainsFunc(t.Pool, func(trial *Trial) bool { return trial.Returned() && trial.Script.Misfits() == 0 })
}

// IsSetter reports whether a call may have changed the library's state for all later ones.
func (t *Target) IsSetter() bool { return t.isSetter.Load() }

// NeedsObject reports whether it is reached through an object of its class.
func (t *Target) NeedsObject() bool { return t.Class != "" && !t.IsStatic }

// IsCalled is false for a constant and a property.
func (t *Target) IsCalled() bool {
	return t.Kind != outline.Value && t.Kind != outline.Property && !t.IsEnum
}

// IsConstructor reports whether it makes an object of its own name.
func (t *Target) IsConstructor() bool { return t.Kind == outline.Class || t.Kind == outline.Exception }

// Spelling gives the names of a port, by the original's, where they differ. A member is under `Class.member`.
type Spelling map[string]string

func (s Spelling) of(whole, own string) string {
	if other, differs := s[whole]; differs {
		return other
	}
	return own
}

// expr returns the tree that uses the name.
func (t *Target) expr(receiver *syntax.Expr, args []*syntax.Expr, spelling Spelling) *syntax.Expr {
	if t.Kind == outline.Operator {
		return operators[t.Member].build(receiver, args)
	}
	e := receiver
	if e == nil {
		e = name("lib")
	}
	if t.IsStatic && t.Class != "" {
		e = member(e, spelling.of(t.Class, t.Class))
	}
	if t.Member != "" {
		e = member(e, spelling.of(t.Name.Name, t.Member))
	}
	if !t.IsCalled() {
		return e
	}
	e = call(e, args...)
	if t.isNew {
		e.Kind = syntax.New
	}
	return e
}

func newTarget(n outline.Name) *Target {
	return &Target{Name: n, Family: cmp.Or(n.Origin, n.Name), met: map[Feature]bool{}, gathered: map[Feature]bool{}, largest: usualLargest}
}

// isTyped reports whether the spec says what it takes, by types or by cases. The search then guesses no sorts.
func (t *Target) isTyped() bool { return t.space.IsDeclared() || t.function != nil }

// add makes a name a target.
func (e *Engine) add(n outline.Name) *Target {
	if n.Kind == outline.Operator {
		n.Parameters = operators[n.Member].params
	}
	t := newTarget(n)
	t.optionSorts = e.optionSorts
	t.isNew, t.isChained = t.IsConstructor() && e.isNode, t.NeedsObject() && e.isNode
	t.IsWanted = len(e.Functions) == 0 || slices.Contains(e.Functions, n.Name) || slices.Contains(e.Functions, n.Class)
	space, problems := types.OfFunction(e.Job.Spec.Document, n.Name)
	if len(problems) == 0 && space.IsDeclared() {
		t.space = space
	}
	t.generator = generate.New(t.space, e.random)
	t.params = e.paramsOf(t)
	e.Targets, e.byName[n.Name] = append(e.Targets, t), t
	if t.NeedsObject() {
		e.members[n.Class] = append(e.members[n.Class], t)
	}
	return t
}

// paramsOf gives inherited methods the same parameters, so that what is learnt of one serves all.
func (e *Engine) paramsOf(t *Target) []*param {
	if !t.IsCalled() {
		return nil
	}
	symbol := t.Symbol
	if symbol.Parameters == nil || e.isNode && len(symbol.Parameters) == 0 && !t.NeedsObject() {
		symbol.Parameters = []string{"*args"}
	}
	if e.shared[t.Family] != nil {
		return e.shared[t.Family]
	}
	var params []*param
	for i, declared := range symbol.Structured() {
		// JavaScript's signatures seldom say what may be left out.
		declared.IsOptional = declared.IsOptional || e.isNode && i > 0
		declared.IsPositionalOnly = declared.IsPositionalOnly || !e.isPython || e.IsPositional
		if declared.IsKeywordOnly && declared.IsPositionalOnly && declared.IsOptional {
			continue
		}
		params = append(params, e.newParam(declared, t))
		if declared.IsRest {
			params = append(params, e.newParam(declared, t), e.newParam(declared, t))
		}
	}
	e.shared[t.Family] = params
	return params
}

// param returns the parameter that an argument of a step is for, or nil.
func (s Step) param(index int) *param {
	params := s.Target.params
	arg := s.Args[index]
	if arg.Kind == syntax.Keyword {
		index = slices.IndexFunc(params, func(p *param) bool { return p.Name == arg.Text })
	}
	if index < 0 || index >= len(params) {
		return nil
	}
	return params[index]
}

// meet adds the methods of an object whose class the outline lacks.
func (e *Engine) meet(class string, methods value.List) {
	const most = 80
	if e.members[class] != nil || e.byName[class] != nil || len(e.Functions) > 0 {
		return
	}
	for _, method := range methods[:min(len(methods), most)] {
		pair, _ := value.Items(method)
		written, isKnown := value.Items(pair[1])
		n := outline.Name{Class: class, Member: value.Str(pair[0])}
		n.Symbol = outline.Symbol{Name: strings.TrimSuffix(class+"."+n.Member, "."), Kind: outline.Function}
		if isKnown {
			n.Parameters = append([]string{}, value.Strings(written)...)
		}
		if e.byName[n.Name] == nil && isUsable(n, nil) {
			found := e.add(n)
			found.IsFound, found.due = true, e.now
		}
	}
}
