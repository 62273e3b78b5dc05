package strength

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// maxParts limits how many parts of one function's answers are made wrong.
const maxParts = 24

// mutant is one wrong library.
type mutant struct {
	wrong.Library
	// first is the invariant that made the function's first successful call.
	first   *subject
	untried []*subject
	caught  bool
	// denial is set if confinement stopped one of its trials.
	denial *Denial
	// changesEffect is set if the mutant omits a side effect, as opposed to giving a wrong answer.
	changesEffect bool
	// wasMet is set if it behaved differently from the real function in some trial.
	wasMet bool
	// doubted lists the invariants whose trials of it prove nothing, because a control failed.
	doubted []*subject
}

// usage records how the passing invariants use one public function.
type usage struct {
	// Call holds the function's first answer.
	wrong.Call
	count   int
	first   *subject
	callers []*subject
	// parts lists the parts of its answers, and showing maps each to the invariants whose calls returned it.
	parts      []string
	showing    map[string][]*subject
	parameters []*parameter
	// answers is set if some call returned a value other than None, null or undefined.
	answers bool
	// isFlag is set for a command's flag. isCalledInVain is set if an invariant that is left out of the score calls it.
	isFlag, isCalledInVain bool

	mutants []*mutant
	code    codeShare
}

// parameter records how the invariants use one parameter.
type parameter struct {
	name       string
	isOptional bool
	// first holds its first argument, if that is data.
	first value.List
	// giving lists the invariants that pass an argument for it, and varying those that pass one different from first.
	giving, varying []*subject
}

func (m *measurement) usageOf(call wrong.Call) *usage {
	if m.uses[call.Function] == nil {
		m.uses[call.Function] = &usage{Call: wrong.Call{Function: call.Function}}
	}
	return m.uses[call.Function]
}

func appendOnce(subjects []*subject, s *subject) []*subject {
	if len(subjects) > 0 && subjects[len(subjects)-1] == s {
		return subjects
	}
	return append(subjects, s)
}

func (u *usage) add(s *subject, call wrong.Call) {
	if u.count == 0 {
		u.showing, u.TakesArguments = map[string][]*subject{}, u.TakesArguments && !u.IsGuess
		u.Code, u.Body = call.Code, call.Body
	}
	u.count++
	u.callers = appendOnce(u.callers, s)
	u.TakesArguments = u.TakesArguments || call.TakesArguments
	if call.Body != u.Body {
		u.Body = "" // A subclass has a method of its own.
	}
	u.answers = u.answers || call.Returned && !call.IsUndefined && (len(call.Answer) == 0 || call.Answer[0] != nil)
	if call.Returned && u.first == nil {
		u.first, u.Answer, u.IsHandle = s, call.Answer, call.IsHandle
	}
	for _, part := range call.Parts {
		if u.showing[part] == nil && len(u.parts) < maxParts {
			u.parts = append(u.parts, part)
		}
		u.showing[part] = appendOnce(u.showing[part], s)
	}
	for _, given := range call.Parameters {
		u.addArgument(s, given)
	}
}

func (u *usage) addArgument(s *subject, given wrong.Parameter) {
	i := slices.IndexFunc(u.parameters, func(p *parameter) bool { return p.name == given.Name })
	if i < 0 {
		i, u.parameters = len(u.parameters), append(u.parameters, &parameter{name: given.Name, first: given.Value})
	}
	p := u.parameters[i]
	p.isOptional = p.isOptional || given.IsOptional
	if !given.IsGiven {
		return
	}
	p.giving = appendOnce(p.giving, s)
	isNoted := len(p.varying) > 0 && p.varying[len(p.varying)-1] == s
	if !isNoted && value.Repr(given.Value) != value.Repr(p.first) {
		p.varying = append(p.varying, s)
	}
}

// addFunction adds a function to the result, and creates its mutants.
func (m *measurement) addFunction(u *usage) {
	m.result.Functions = append(m.result.Functions, &Function{
		Name: u.Function, Calls: u.count, IsCalledInVain: u.count == 0 && u.isCalledInVain, isFlag: u.isFlag, neverAnswers: u.first == nil,
	})
	m.addMutant(u, wrong.Library{Way: wrong.Throws}, u.callers)
	if u.isFlag {
		m.addIgnoring(u, wrong.Library{}, u.callers)
		return
	}
	m.addMutant(u, wrong.Library{Way: wrong.Hollow}, u.callers)
	hasConstant := u.TakesArguments && !u.IsHandle && (u.answers || u.first == nil)
	switch {
	case u.first == nil: // No call has returned.
		if hasConstant {
			m.addMutant(u, wrong.Library{Way: wrong.Constant}, nil)
		}
		m.addMutant(u, wrong.Library{Way: wrong.Off}, nil)
		return
	case hasConstant:
		m.addMutant(u, wrong.Library{Way: wrong.Constant, First: u.Answer}, u.callers)
	}
	for _, part := range u.parts {
		m.addMutant(u, wrong.Library{Way: wrong.Off, Part: part}, u.showing[part])
	}
	for _, p := range u.parameters {
		switch {
		case p.isOptional:
			m.addIgnoring(u, wrong.Library{Part: p.name}, p.giving)
		case len(p.first) == 0: // Its first argument is an object, which cannot be carried from one trial to another.
		case len(u.parameters) > 1 || !hasConstant: // Ignoring the only parameter would be the same mutant as Constant.
			m.addIgnoring(u, wrong.Library{Part: p.name, First: p.first}, p.varying)
		}
	}
}

// addIgnoring adds a mutant that ignores a parameter, unless that could do harm. Such a mutant makes a call that the
// spec does not, for example one without its `dry_run`.
func (m *measurement) addIgnoring(u *usage, library wrong.Library, callers []*subject) {
	if len(callers) == 0 || m.session.IsHarmless() {
		library.Way = wrong.Ignores
		m.addMutant(u, library, callers)
	}
}

func (m *measurement) addMutant(u *usage, library wrong.Library, callers []*subject) {
	library.Function, library.Command = u.Function, m.command
	made := &mutant{Library: library, first: u.first, untried: slices.Clone(callers)}
	made.changesEffect = library.Way == wrong.Hollow || library.Way == wrong.Ignores && !u.answers
	for _, s := range callers {
		s.untried, s.hasMutants = append(s.untried, made), true
	}
	m.mutants, u.mutants = append(m.mutants, made), append(u.mutants, made)
}

// isImpossible reports whether no spec could catch a mutant, because the real function behaves the same.
func (u *usage) isImpossible(made *mutant) bool {
	switch made.Way {
	case wrong.Hollow:
		return u.Body == wrong.Empty
	case wrong.Constant:
		return u.Body != ""
	case wrong.Off:
		return u.Body == wrong.Refuses
	}
	return false
}
