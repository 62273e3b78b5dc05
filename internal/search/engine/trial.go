package engine

import (
	"context"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

// Trial is a script that has run.
type Trial struct {
	Script Script
	// Answers has one for each step that ran.
	Answers []Answer
	// Fault is why the other steps did not run, or nil.
	Fault *plan.Fault
	// Features are what the last step showed.
	Features []Feature
	// Replies has each port's trial of the script, or nil for one that was cut off. It is empty if the ports were not asked.
	Replies []*Trial
	// Outcome is the answer in full, for a Function.
	Outcome *runtime.Answer
	// Source is nil unless a person wrote the calls.
	Source *Seed

	// isExample marks one of the examples of a Function.
	isExample bool
	// changesObject marks a call of a function that was seen to change an object among its arguments.
	changesObject bool
	reached       []reach.Function
	// events counts the lines that ran.
	events   int
	duration time.Duration
}

// Answer is what one step gave.
type Answer struct {
	// Raised is its exception, or nil.
	Raised *plan.Fault
	Facts  []Fact
	// These are as in a plan.Sighting.
	Awaited, Unsteady, Pending bool
	Taken                      int
}

// Fact is something that steps could assert after a call.
type Fact struct {
	plan.Seen
	// Subject is the variable that it is about.
	Subject string
	// IsResult says that this is the step's own, and IsArgument that it holds an argument. Otherwise it is an earlier result.
	IsResult, IsArgument bool
	// IsIdle says that an argument is as it was given.
	IsIdle bool
	// serials is the pattern of the numbers that have been left out of a text, or "".
	serials string
}

// Key tells the facts of one answer apart.
func (f Fact) Key() string { return f.Subject + " " + f.Form }

// Find returns the fact with a key.
func (a Answer) Find(key string) (Fact, bool) {
	i := slices.IndexFunc(a.Facts, func(f Fact) bool { return f.Key() == key })
	if i < 0 {
		return Fact{}, false
	}
	return a.Facts[i], true
}

// Same reports whether two facts state the very same value, types included.
func (f Fact) Same(other Fact) bool {
	if f.Literal != "" || other.Literal != "" {
		return f.Literal == other.Literal
	}
	return isSameData(f.Value, other.Value)
}

func isSameData(a, b value.Value) bool {
	items, isSequence := value.Items(a)
	entries, isMapping := a.(*value.Map)
	switch {
	case isSequence:
		others, _ := value.Items(b)
		return value.TypeName(a) == value.TypeName(b) && slices.EqualFunc(items, others, isSameData)
	case isMapping:
		others, isAlike := b.(*value.Map)
		for key, item := range entries.All() {
			isAlike = isAlike && others.Has(key) && isSameData(item, others.Get(key))
		}
		return isAlike && entries.Len() == others.Len()
	}
	return sortOfData(a) == sortOfData(b) && value.Equal(a, b)
}

// Target is the name that the last step uses.
func (t *Trial) Target() *Target { return t.Script.Last().Target }

// IsWhole reports whether every step ran, and none had an accident.
func (t *Trial) IsWhole() bool {
	return len(t.Answers) == len(t.Script) && !slices.ContainsFunc(t.Answers, Answer.IsAccident)
}

// IsAccident reports whether the call failed for the type of an argument.
func (a Answer) IsAccident() bool {
	return a.Raised != nil && (a.Raised.IsAccident || a.Raised.WrongArity)
}

// IsTraced reports whether its features are all there, those of its code too.
func (t *Trial) IsTraced() bool { return t.Features != nil && (t.events > 0 || !t.Target().hasCode) }

// Last returns the answer of the last step that ran. There must be one.
func (t *Trial) Last() Answer { return t.Answers[len(t.Answers)-1] }

// Returned reports whether the trial is whole, and its last step raised nothing.
func (t *Trial) Returned() bool { return t.IsWhole() && t.Last().Raised == nil }

// Result returns that of the last step, if it is data.
func (t *Trial) Result() value.Value { return t.resultFact().Value }

func (t *Trial) resultFact() (fact Fact) {
	if t.Returned() {
		fact, _ = t.Last().Find(variable(len(t.Script)-1).Text + " " + plan.WholeForm)
	}
	return fact
}

// Runner runs scripts on one library, for one goroutine at a time.
type Runner struct {
	*runtime.Explorer
	Spelling Spelling
	// Ports are the runners of the other libraries in the same lane.
	Ports []*Runner
	// Elsewhere is the same library as on another machine. All lanes share it.
	Elsewhere *Elsewhere
}

// CallTimeout is short, so that a call which hangs costs little. Once one has hung, targets whose calls are quick get leastTimeout.
const CallTimeout, leastTimeout = 750 * time.Millisecond, 150 * time.Millisecond

// Run returns a trial for each script, or nil for one that runtime.LookOptions.MostCrashes has cut off.
// A script that may have changed the library's state is followed by a new process.
func (r *Runner) Run(ctx context.Context, scripts []Script, opts runtime.LookOptions) ([]*Trial, error) {
	if len(scripts) > 0 && len(scripts[0]) > 0 && scripts[0].Last().Target.function != nil {
		return r.ask(ctx, scripts, opts.Cover)
	}
	var trials []*Trial
	for len(scripts) > 0 {
		count := len(scripts)
		changes := slices.ContainsFunc(scripts, Script.HasSetter)
		for i := 1; changes && i < count; i++ {
			if scripts[i].FollowsSetter() || scripts[i-1].FollowsSetter() || scripts[i-1].HasSetter() && !scripts[i].HasSetter() {
				count = i
			}
		}
		some, err := r.look(ctx, scripts[:count], opts)
		if err == nil && scripts[count-1].HasSetter() {
			err = r.Restart(ctx)
		}
		if err != nil {
			return nil, err
		}
		trials, scripts = append(trials, some...), scripts[count:]
	}
	return trials, nil
}

// HasSetter reports whether the script may change the library's state.
func (s Script) HasSetter() bool {
	return slices.ContainsFunc(s, func(step Step) bool { return step.Target.IsSetter() })
}

// FollowsSetter reports whether the last step comes after such a change. The script then needs a process of its own.
func (s Script) FollowsSetter() bool { return len(s) > 1 && s[:len(s)-1].HasSetter() }

func (r *Runner) look(ctx context.Context, scripts []Script, opts runtime.LookOptions) ([]*Trial, error) {
	questions, steps := make([][]planner.Question, len(scripts)), make([][]int, len(scripts))
	for i, s := range scripts {
		questions[i], steps[i] = s.questions(r.Spelling)
	}
	observations, err := r.Look(ctx, questions, opts)
	if err != nil {
		return nil, err
	}
	trials := make([]*Trial, len(scripts))
	for i, seen := range observations {
		if seen != nil {
			trials[i] = readTrial(scripts[i], questions[i], steps[i], seen)
		}
	}
	return trials, nil
}

func readTrial(s Script, questions []planner.Question, steps []int, seen *plan.Observation) *Trial {
	t := &Trial{Script: slices.Clone(s), Fault: seen.Fault, reached: seen.Reached, duration: seen.Duration}
	t.Features, t.events = CodeFeatures(seen.Reached)
	if t.Fault != nil && t.Fault.Cause == plan.Denied {
		return t
	}
	for _, sighting := range seen.Sightings {
		index := steps[sighting.Step]
		// An assignment has no sighting.
		t.Answers = append(t.Answers, make([]Answer, index-len(t.Answers))...)
		if slices.ContainsFunc(s[index].uses(), func(used int) bool { return t.Answers[used].Raised != nil }) {
			t.Fault = nil
			break
		}
		answer := Answer{Raised: sighting.Raised, Awaited: sighting.Awaited, Unsteady: sighting.Unsteady,
			Pending: sighting.Pending, Taken: sighting.Taken}
		for _, said := range sighting.Values {
			fact := Fact{Seen: said, Subject: variable(index).Text, IsResult: said.Of == 0}
			if !fact.IsResult {
				fact.Subject = questions[sighting.Step].Watched[said.Of-1]
				given := givenTo(fact.Subject, questions)
				fact.IsArgument, fact.IsIdle = given != nil, given != nil && isAsGiven(given, fact)
			}
			answer.Facts = append(answer.Facts, fact)
		}
		t.Answers, t.Script[index].sort = append(t.Answers, answer), answer.sort(s[index])
	}
	t.dropSerials()
	return t
}

// givenTo returns the argument that a variable holds, or nil if it holds a result.
func givenTo(variable string, questions []planner.Question) *syntax.Expr {
	for _, question := range questions {
		assignment, _ := question.Stmt.(*syntax.Assign)
		if assignment != nil && !question.IsAsked && assignment.Targets[0].IsName(variable) {
			return assignment.Value
		}
	}
	return nil
}

func isAsGiven(given *syntax.Expr, fact Fact) bool {
	switch {
	case isData(given):
		return value.Equal(given.Value, fact.Value)
	case given.Kind != syntax.Call:
		return fact.Form == plan.TypeForm
	case len(given.Operands) == 1 || given.Operands[0].IsName("spy"):
		return !value.Truthy(fact.Value)
	}
	return value.Equal(given.Operands[1].Value, fact.Value)
}

// sort returns that of the result.
func (a Answer) sort(step Step) sort {
	switch {
	case a.Raised != nil || len(a.Facts) == 0 || !a.Facts[0].IsResult:
		return ""
	case step.Target.IsConstructor():
		return objectOf + sort(step.Target.Name.Name)
	case a.Facts[0].Form != plan.TypeForm:
		return sortOfData(a.Facts[0].Value)
	}
	class := value.Str(a.Facts[0].Value)
	if class == "Object" || class == "function" {
		// These have no class, so they go by the function that made them.
		class = step.Target.Name.Name + "()"
	}
	return objectOf + sort(class)
}
