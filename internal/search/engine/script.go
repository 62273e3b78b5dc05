package engine

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

// Script is a candidate: a sequence of steps. Scripts and their trees are shared, and never changed in place.
type Script []Step

// Step is one use of a public name. The result of the step at index 2 is the variable v2.
type Step struct {
	Target *Target
	// Receiver is the index of the step that made the object, or none.
	Receiver int
	// Args may be Keywords. A property with an argument is assigned to.
	Args []*syntax.Expr
	// sort is that of its result, once it has run.
	sort sort
}

const none = -1

// A Name in an argument has one of these as its Value.
type (
	// resultOf is the variable of an earlier step.
	resultOf int
	// module is one that the steps must import.
	module struct{}
)

func variable(step int) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Name, Text: "v" + strconv.Itoa(step), Value: resultOf(step)}
}

func name(text string) *syntax.Expr { return &syntax.Expr{Kind: syntax.Name, Text: text} }

func moduleName(text string) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Name, Text: text, Value: module{}}
}

// data makes one leaf of a value, however much it holds.
func data(v value.Value) *syntax.Expr { return &syntax.Expr{Kind: syntax.Literal, Value: v} }

func isData(e *syntax.Expr) bool { return e.Kind == syntax.Literal && e.Text == "" }

func node(kind syntax.Kind, text string, operands ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Kind: kind, Text: text, Operands: operands}
}

func member(owner *syntax.Expr, text string) *syntax.Expr { return node(syntax.Member, text, owner) }

func call(function *syntax.Expr, args ...*syntax.Expr) *syntax.Expr {
	return node(syntax.Call, "", append([]*syntax.Expr{function}, args...)...)
}

func assign(target, v *syntax.Expr) *syntax.Assign {
	return &syntax.Assign{Targets: []*syntax.Expr{target}, Value: v}
}

// bare returns an argument without its keyword.
func bare(arg *syntax.Expr) *syntax.Expr {
	if arg.Kind == syntax.Keyword {
		return arg.Operands[0]
	}
	return arg
}

// inPlaceOf returns an argument with the keyword of another, if that has one.
func inPlaceOf(old, e *syntax.Expr) *syntax.Expr {
	if old.Kind == syntax.Keyword {
		return node(syntax.Keyword, old.Text, e)
	}
	return e
}

// rewrite returns a tree in which each part for which replace gives a tree is replaced by that. It leaves lambdas alone.
func rewrite(e *syntax.Expr, replace func(*syntax.Expr) *syntax.Expr) *syntax.Expr {
	if other := replace(e); other != nil {
		return other
	}
	if len(e.Operands) == 0 || e.Kind == syntax.Lambda {
		return e
	}
	changed := *e
	changed.Operands = make([]*syntax.Expr, len(e.Operands))
	for i, operand := range e.Operands {
		changed.Operands[i] = rewrite(operand, replace)
	}
	return &changed
}

func (s Step) rewritten(replace func(*syntax.Expr) *syntax.Expr) Step {
	s.Args = slices.Clone(s.Args)
	for i, arg := range s.Args {
		s.Args[i] = rewrite(arg, replace)
	}
	return s
}

// leaves returns the data in the arguments, in order.
func (s Step) leaves() (values []value.Value) {
	s.rewritten(func(e *syntax.Expr) *syntax.Expr {
		if isData(e) {
			values = append(values, e.Value)
		}
		return nil
	})
	return values
}

func (s Step) withLeaves(convert func(value.Value) value.Value) Step {
	return s.rewritten(func(e *syntax.Expr) *syntax.Expr {
		if !isData(e) {
			return nil
		}
		return data(convert(e.Value))
	})
}

// uses returns the steps whose results it takes.
func (s Step) uses() (steps []int) {
	if s.Receiver != none {
		steps = append(steps, s.Receiver)
	}
	for _, arg := range s.Args {
		arg.Walk(func(e *syntax.Expr) {
			if step, isResult := e.Value.(resultOf); isResult {
				steps = append(steps, int(step))
			}
		})
	}
	return steps
}

func (s Step) renumbered(convert func(int) int) Step {
	if s.Receiver != none {
		s.Receiver = convert(s.Receiver)
	}
	return s.rewritten(func(e *syntax.Expr) *syntax.Expr {
		if step, isResult := e.Value.(resultOf); isResult {
			return variable(convert(int(step)))
		}
		return nil
	})
}

// IsAssignment reports whether the step sets an attribute, and so has no answer.
func (s Step) IsAssignment() bool { return s.Target.Kind == outline.Property && len(s.Args) == 1 }

func (s Step) withArg(index int, e *syntax.Expr) Step {
	s.Args = slices.Clone(s.Args)
	s.Args[index] = inPlaceOf(s.Args[index], e)
	return s
}

// Last returns the step that the script is about.
func (s Script) Last() Step { return s[len(s)-1] }

func (s Script) with(index int, step Step) Script {
	s = slices.Clone(s)
	s[index] = step
	return s
}

func (s Script) then(step Step) Script { return append(slices.Clip(s), step) }

// joined returns the steps of both, and what to add to the indexes of the second.
func (s Script) joined(other Script) (Script, int) {
	offset := len(s)
	for _, step := range other {
		s = s.then(step.renumbered(func(i int) int { return i + offset }))
	}
	return s, offset
}

// IsUsed reports whether a later step takes the result of one.
func (s Script) IsUsed(index int) bool {
	return slices.ContainsFunc(s[index+1:], func(step Step) bool { return slices.Contains(step.uses(), index) })
}

// without drops a step, and those that need its result. It returns nil if the last is among them.
func (s Script) without(index int) (kept Script) {
	moved := make([]int, len(s))
	for i, step := range s {
		moved[i] = len(kept)
		if i == index || slices.ContainsFunc(step.uses(), func(used int) bool { return moved[used] == none }) {
			moved[i] = none
			continue
		}
		kept = append(kept, step.renumbered(func(used int) int { return moved[used] }))
	}
	if moved[len(s)-1] == none {
		return nil
	}
	return kept
}

// pruned drops the steps that have no object in common with the last, which edits leave behind.
func (s Script) pruned() Script {
	if s.HasSetter() {
		return s
	}
	isJoined := map[int]bool{len(s) - 1: true}
	for count := 0; count != len(isJoined); {
		count = len(isJoined)
		for i, step := range s {
			related := append(step.uses(), i)
			if slices.ContainsFunc(related, func(j int) bool { return isJoined[j] }) {
				for _, j := range related {
					isJoined[j] = true
				}
			}
		}
	}
	for i := len(s) - 2; i >= 0; i-- {
		if !isJoined[i] {
			s = s.without(i)
		}
	}
	return s
}

// Size is the length of the script's text, roughly.
func (s Script) Size() int { return len(s.String()) }

// String returns the calls alone, with variables by their number.
func (s Script) String() (text string) {
	for _, step := range s {
		text += syntax.Printer{}.Expr(step.Target.expr(step.receiver(), step.Args, nil)) + "\n"
		if step.IsAssignment() {
			text += syntax.Printer{}.Expr(step.Args[0]) + "\n"
		}
	}
	return text
}

func hashOf(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text))
	return h.Sum64()
}

func (s Step) receiver() *syntax.Expr {
	if s.Receiver == none {
		return nil
	}
	return variable(s.Receiver)
}

// argumentName is the variable that holds an argument which the call may change.
func argumentName(step, arg int) string { return fmt.Sprintf("a%d_%d", step, arg) }

// imports returns a statement for each module that the trees name.
func imports(body []syntax.Stmt, more ...string) (statements []syntax.Stmt) {
	syntax.WalkExprs(body, func(e *syntax.Expr) {
		if _, isModule := e.Value.(module); isModule {
			more = append(more, e.Text)
		}
	})
	slices.Sort(more)
	for _, text := range slices.Compact(more) {
		top := syntax.ParseValue(text, 0).Root().Text
		statements = append(statements, &syntax.Import{Module: text, Target: name(top), IsTop: true})
	}
	return statements
}

// questions returns the script as statements to plan, and for each of those the index of its step.
func (s Script) questions(spelling Spelling) (questions []planner.Question, steps []int) {
	var body []syntax.Stmt
	var shared []string
	add := func(step int, question planner.Question) {
		questions, steps, body = append(questions, question), append(steps, step), append(body, question.Stmt)
	}
	for i, step := range s {
		args, watched := slices.Clone(step.Args), []string(nil)
		for j, arg := range args {
			if !canChange(bare(arg)) || step.IsAssignment() {
				continue
			}
			held := name(argumentName(i, j))
			add(i, planner.Question{Stmt: assign(held, bare(arg))})
			args[j], watched = inPlaceOf(arg, held), append(watched, held.Text)
		}
		// An object may keep an argument, so the last step sees them all again, and the objects too.
		shared = append(shared, watched...)
		if i == len(s)-1 {
			watched = shared
		} else if s.IsUsed(i) {
			shared = append(shared, variable(i).Text)
		}
		e := step.Target.expr(step.receiver(), args, spelling)
		if step.IsAssignment() {
			add(i, planner.Question{Stmt: assign(e, args[0])})
		} else {
			add(i, planner.Question{Stmt: assign(variable(i), e), IsAsked: true, Watched: watched})
		}
	}
	for _, statement := range imports(body) {
		questions, steps = slices.Insert(questions, 0, planner.Question{Stmt: statement}), slices.Insert(steps, 0, 0)
	}
	return questions, steps
}

// canChange reports whether a call may leave its mark on an argument: a list, a mapping, a file or a spy.
func canChange(e *syntax.Expr) bool {
	switch e.Value.(type) {
	case value.List, *value.Map:
		return true
	}
	return e.Kind == syntax.Set || e.Kind == syntax.Call && (e.Operands[0].IsName("spy") || e.Operands[0].Root().IsName("io"))
}

// Data returns the data in the arguments of all the steps.
func (s Script) Data() (values []value.Value) {
	for _, step := range s {
		values = append(values, step.leaves()...)
	}
	return values
}

// RepeatsObject reports whether the last step takes one object twice, as in `a == a`.
func (s Script) RepeatsObject() bool {
	uses := s.Last().uses()
	return len(slices.Compact(slices.Sorted(slices.Values(uses)))) < len(uses)
}
