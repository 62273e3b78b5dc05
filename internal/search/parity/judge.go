package parity

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// way is how two answers differ. Shrinking keeps it, so that it does not slide to another defect.
type way string

// The ways that are not about one fact. That of a fact is its form.
const (
	crashes    way = "crashes"
	raises     way = "raises"
	returns    way = "returns"
	otherClass way = "raises another class"
	otherCall  way = "cannot be called so"
	otherShape way = "is awaited or iterated otherwise"
)

// difference is one thing on which two trials of a script disagree.
type difference struct {
	step int
	way  way
	// key is that of the original's fact, or "".
	key string
}

// result is what the trials of one script come to. With no field set but step, they agree.
type result struct {
	// step is the first at which they do not plainly agree, or else the last.
	step        int
	differences []difference
	isMissing   bool
	// obstacle says why they cannot be compared.
	obstacle string
}

// judge compares the original's trial with the port's.
type judge struct {
	// isAcross says that the two are in different languages.
	isAcross bool
	// modules matches their names, which a text such as that of repr() may hold.
	modules *regexp.Regexp
	// tolerances has one for each function whose cases all share it.
	tolerances map[string]float64
}

func newJudge(s *spec.Spec, label string) judge {
	port := s.Implementations[slices.Index(spec.Labels(s), label)]
	names := []string{regexp.QuoteMeta(s.Library.Name), regexp.QuoteMeta(port.Name)}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	j := judge{isAcross: port.Backend.Driver != s.Library.Backend.Driver, tolerances: map[string]float64{}}
	j.modules = regexp.MustCompile(strings.Join(names, "|"))
	for _, inv := range s.Invariants {
		shared, isKnown := j.tolerances[inv.Text("function")]
		if !isKnown || inv.Number("tolerance") < shared {
			j.tolerances[inv.Text("function")] = inv.Number("tolerance")
		}
	}
	return j
}

// compare needs the original's trial to be whole.
func (j judge) compare(original, port *engine.Trial) result {
	last := len(original.Answers) - 1
	if isCrash(port) {
		return result{step: last, differences: []difference{{step: last, way: crashes}}}
	}
	for i, expected := range original.Answers {
		if i >= len(port.Answers) {
			return unanswered(original.Script, i, port.Fault)
		}
		found := j.compareStep(original.Script[i], expected, port.Answers[i])
		for k := range found.differences {
			found.differences[k].step = i
		}
		// An earlier step need not be comparable, such as one that makes an object.
		found.step = i
		if found.differences != nil || i == last || (expected.Raised == nil) != (port.Answers[i].Raised == nil) {
			return found
		}
	}
	return result{step: last}
}

// uncallable matches what the workers say of a name that is there, but as something that cannot be called.
var uncallable = regexp.MustCompile(`, not a (function|constructor)$|^a value of type \w+ cannot be called$`)

func unanswered(s engine.Script, step int, fault *plan.Fault) result {
	for step < len(s)-1 && s[step].IsAssignment() {
		step++
	}
	switch {
	case fault == nil:
		return result{step: step, obstacle: "the port gave no answer"}
	case fault.Cause == plan.Denied:
		return result{step: len(s) - 1, obstacle: "in the port, " + fault.Message}
	case fault.Unknown != "" && outline.Fold(fault.Unknown[strings.LastIndex(fault.Unknown, ".")+1:]) == outline.Fold(s[step].Target.Member):
		return result{step: step, isMissing: true}
	case uncallable.MatchString(fault.Message):
		return result{step: step, isMissing: true}
	}
	return result{step: step, obstacle: "the port cannot take its inputs: " + fault.Message}
}

func (j judge) compareStep(step engine.Step, expected, actual engine.Answer) result {
	differs := func(w way) result { return result{differences: []difference{{way: w}}} }
	switch {
	case actual.Raised != nil && actual.Raised.WrongArity && j.isAcross:
		return result{obstacle: "the port cannot take its inputs: " + actual.Raised.Message}
	case actual.Raised != nil && actual.Raised.WrongArity && expected.Raised == nil:
		return differs(otherCall)
	case actual.Raised != nil && expected.Raised == nil:
		return differs(raises)
	case expected.Raised != nil && j.isAcross && slices.Contains(expected.Raised.Classes, "TypeError") &&
		!slices.Contains(expected.Raised.Classes, "Error"):
		// JavaScript's TypeError, which is an Error, is its usual refusal of a value too.
		return result{obstacle: "the original refuses the types of its inputs"}
	case actual.Raised == nil && expected.Raised != nil:
		return differs(returns)
	case actual.Raised != nil && !j.isAcross && len(expected.Raised.Classes) > 0 &&
		!slices.Contains(actual.Raised.Classes, expected.Raised.Classes[0]):
		return differs(otherClass)
	case actual.Raised != nil:
		return result{}
	case !j.isAcross && (expected.Awaited != actual.Awaited || expected.Taken == 0 && actual.Taken != 0):
		return differs(otherShape)
	}
	return j.compareFacts(step, expected, actual)
}

func (j judge) compareFacts(step engine.Step, expected, actual engine.Answer) (found result) {
	isCompared := step.Target.IsConstructor() || !j.isAcross
	for _, fact := range expected.Facts {
		other, isThere := j.counterpart(fact, actual)
		isWhole := fact.IsResult && (fact.Form == plan.WholeForm || fact.Form == plan.PrintedForm || fact.Form == plan.TypeForm)
		switch {
		case !j.counts(fact):
			continue
		case !isThere && fact.IsArgument && !fact.IsIdle && j.isAcross:
			return result{obstacle: "it changes its arguments, which the port cannot show"}
		case !isThere && !isWhole:
			continue
		case !isThere || !j.agree(step, fact, other):
			found.differences = append(found.differences, difference{way: wayOf(fact), key: fact.Key()})
		}
		isCompared = true
	}
	if !isCompared {
		found.obstacle = "its results are objects that two languages cannot compare"
	}
	return found
}

// counts reports whether a port must share a fact.
func (j judge) counts(f engine.Fact) bool {
	switch {
	case f.Form == plan.MethodsForm:
		return false
	case j.isAcross:
		return !f.Opaque && !strings.Contains(f.Form, "(") && f.Form != plan.PrintedForm
	}
	// The name of a private class is nobody's business.
	return !strings.HasPrefix(f.Form, "type(") || !strings.HasPrefix(value.Str(f.Value), "_")
}

func (j judge) counterpart(f engine.Fact, answer engine.Answer) (engine.Fact, bool) {
	if !j.isAcross {
		return answer.Find(f.Key())
	}
	i := slices.IndexFunc(answer.Facts, func(other engine.Fact) bool { return outline.Fold(other.Key()) == outline.Fold(f.Key()) })
	if i < 0 {
		return engine.Fact{}, false
	}
	return answer.Facts[i], true
}

func (j judge) agree(step engine.Step, expected, actual engine.Fact) bool {
	tolerance := j.tolerances[step.Target.Name.Name]
	if j.isAcross || tolerance > 0 && expected.Literal == "" {
		return !actual.Opaque && value.Within(expected.Value, actual.Value, tolerance)
	}
	if expected.Same(actual) {
		return true
	}
	nameless := func(f engine.Fact) string {
		if f.Literal != "" {
			return j.modules.ReplaceAllString(f.Literal, "")
		}
		return j.modules.ReplaceAllString(value.Repr(f.Value), "")
	}
	return nameless(expected) == nameless(actual)
}

var subscript = regexp.MustCompile(`\[[^\]]*\]`)

func wayOf(f engine.Fact) way {
	form := way(subscript.ReplaceAllString(f.Form, "[]"))
	switch {
	case f.IsArgument:
		return "argument " + form
	case !f.IsResult:
		return "object " + form
	}
	return form
}
