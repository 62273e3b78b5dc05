package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// isWritable refuses the lone surrogates that no file of text can hold.
func isWritable(values []value.Value) bool {
	ok := true
	generate.Walk(values, func(v value.Value) {
		text, _ := v.(string)
		ok = ok && utf8.ValidString(text)
	})
	return ok
}

// CanState reports whether steps can assert the fact.
func (f Fact) CanState() bool {
	return f.Form != plan.MethodsForm && (f.Literal != "" || !f.Opaque && isWritable([]value.Value{f.Value}))
}

// Printer returns the one that spells steps in the library's language.
func (e *Engine) Printer() syntax.Printer { return syntax.Printer{JavaScript: e.isNode} }

// Expected returns the value of a fact as steps write it.
func (f Fact) Expected() *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Literal, Text: f.Literal, Value: f.Value}
}

// writer turns a trial into steps that a person would write.
type writer struct {
	*Engine
	trial *Trial
	// facts has those to assert after each step.
	facts [][]Fact
	// written has what stands for each variable: a better name, or the call itself.
	written map[string]*syntax.Expr
	taken   []string
	body    []syntax.Stmt
	modules []string
}

// Statements returns the steps of a trial, with an assertion of each fact that is chosen and a `raises` for each exception.
func (e *Engine) Statements(t *Trial, isChosen func(step int, f Fact) bool) []syntax.Stmt {
	w := &writer{Engine: e, trial: t, facts: make([][]Fact, len(t.Script)), written: map[string]*syntax.Expr{}}
	for i, answer := range t.Answers {
		w.facts[i] = slices.DeleteFunc(slices.Clone(answer.Facts), func(f Fact) bool { return !f.CanState() || !isChosen(i, f) })
		for _, f := range w.facts[i] {
			w.modules = append(w.modules, f.Imports...)
		}
	}
	for i := range t.Script {
		w.step(i)
	}
	return append(imports(w.body, w.modules...), w.body...)
}

func (w *writer) mentions(variable string) (count int) {
	for _, f := range slices.Concat(w.facts...) {
		if f.Subject == variable && f.Form != plan.PrintedForm {
			count++
		}
	}
	return count
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// newName returns a variable that hides no name which the steps may need.
func (w *writer) newName(wanted string) *syntax.Expr {
	wanted = strings.ToLower(wordStart.ReplaceAllString(wanted, "${1}_$2"))
	if !syntax.IsName(wanted) || !w.isFree(wanted) {
		wanted = "it"
	}
	text := wanted
	for n := 2; slices.Contains(w.taken, text) || !w.isFree(text); n++ {
		text = wanted + strconv.Itoa(n)
	}
	w.taken = append(w.taken, text)
	return name(text)
}

func (w *writer) isFree(text string) bool {
	isModule := strings.Contains(w.trial.Script.String(), text+".") || slices.Contains(w.modules, text)
	return w.byName[text] == nil && !isModule && !w.isReserved(text)
}

// isReserved reports whether a word means something else than the library's name at the start of a step.
func (w *writer) isReserved(text string) bool {
	helper := kinds.LookupHelper(text, w.Runners[0].Library().Backend.Driver)
	return helper != nil || !syntax.IsName(text) || slices.Contains([]string{"raises", "warns", "assume", "new", "default"}, text)
}

// plain gives a tree the variables' final names, and leaves out `lib.` where that is not needed.
func (w *writer) plain(e *syntax.Expr) *syntax.Expr {
	return rewrite(e, func(part *syntax.Expr) *syntax.Expr {
		if part.Kind == syntax.Member && part.Operands[0].IsName("lib") && !w.isReserved(part.Text) {
			return name(part.Text)
		}
		if part.Kind == syntax.Name {
			return w.written[part.Text]
		}
		return nil
	})
}

func (w *writer) step(index int) {
	step, own := w.trial.Script[index], variable(index).Text
	args, hasHeld := w.arguments(index)
	e := w.plain(step.Target.expr(step.receiver(), args, nil))
	var answer Answer
	if index < len(w.trial.Answers) {
		answer = w.trial.Answers[index]
	}
	e = settled(e, answer)
	uses := 0
	for _, later := range w.trial.Script[index+1:] {
		uses += len(slices.DeleteFunc(later.uses(), func(used int) bool { return used != index }))
	}
	first := len(w.body)
	printed := slices.IndexFunc(w.facts[index], func(f Fact) bool { return f.Form == plan.PrintedForm })
	isAssertedOnce := w.mentions(own) == 1 && uses == 0 && !hasHeld && printed < 0
	switch {
	case step.IsAssignment():
		w.body = append(w.body, assign(e, w.plain(args[0])))
	case answer.Raised != nil:
		w.body = append(w.body, &syntax.Expect{Class: name(classOf(answer.Raised)), Body: []syntax.Stmt{statementOf(e)}})
	case isAssertedOnce, w.mentions(own) == 0 && uses == 1 && step.Target.IsConstructor() && printed < 0 && len(step.uses()) == 0:
		w.written[own] = e
	case w.mentions(own) > 0 || uses > 0:
		class, isObject := step.sort.after(objectOf)
		if !isObject || uses == 0 {
			class = "result"
		}
		w.written[own] = w.newName(class)
		w.body = append(w.body, assign(w.written[own], e))
	default:
		w.body = append(w.body, statementOf(e))
	}
	var output *syntax.Expr
	if printed >= 0 {
		output = w.newName("output")
		capture := call(member(moduleName("contextlib"), "redirect_stdout"), call(member(moduleName("io"), "StringIO")))
		w.body = append(w.body[:first:first], &syntax.With{Manager: capture, Target: output, Body: w.body[first:]})
	}
	for _, f := range w.facts[index] {
		w.assert(f, output)
	}
}

// arguments gives a variable to each that is a function, or that a fact is about.
func (w *writer) arguments(index int) (args []*syntax.Expr, hasHeld bool) {
	step := w.trial.Script[index]
	args = slices.Clone(step.Args)
	for i, arg := range args {
		held := argumentName(index, i)
		if w.mentions(held) == 0 && w.trial.Script.sortOf(bare(arg)) != functionSort {
			continue
		}
		w.written[held] = w.newName(cmp.Or(step.ParamName(i), "arg"))
		w.body = append(w.body, assign(w.written[held], w.plain(bare(arg))))
		args[i], hasHeld = inPlaceOf(arg, name(held)), true
	}
	return args, hasHeld
}

// ParamName returns that of the parameter which an argument is for, or "".
func (s Step) ParamName(index int) string {
	p := s.param(index)
	if p == nil {
		return ""
	}
	return p.Name
}

func classOf(exception *plan.Fault) string {
	if len(exception.Classes) == 0 || !syntax.IsName(exception.Classes[0]) {
		return "Error"
	}
	return exception.Classes[0]
}

// settled wraps a call in what the worker did to its result.
func settled(e *syntax.Expr, answer Answer) *syntax.Expr {
	if answer.Awaited {
		e = node(syntax.Await, "", e)
	}
	switch {
	case answer.Taken < 0:
		return call(name("list"), e)
	case answer.Taken > 0:
		pairs := call(name("zip"), call(name("range"), data(int64(answer.Taken))), e)
		return node(syntax.Comprehension, "[", name("item"), node(syntax.ForClause, "", node(syntax.Tuple, "", name("_"), name("item")), pairs))
	}
	return e
}

// statementOf writes the special methods for items as the statements that they stand for.
func statementOf(e *syntax.Expr) syntax.Stmt {
	if e.Kind != syntax.Call || e.Operands[0].Kind != syntax.Member || len(e.Operands) < 2 {
		return &syntax.Do{Value: e}
	}
	item := node(syntax.Subscript, "", e.Operands[0].Operands[0], e.Operands[1])
	switch e.Operands[0].Text {
	case "__setitem__":
		return assign(item, e.Operands[2])
	case "__delitem__":
		return &syntax.Delete{Targets: []*syntax.Expr{item}}
	}
	return &syntax.Do{Value: e}
}

func (w *writer) assert(f Fact, output *syntax.Expr) {
	subject, form := w.written[f.Subject], f.Form
	if f.Form == plan.PrintedForm {
		subject, form = output, "_.getvalue()"
	}
	if f.serials != "" && subject != nil {
		subject = w.withoutSerials(subject, f.serials)
	}
	tree := syntax.ParseValue(form, 0)
	if tree == nil || subject == nil {
		return
	}
	actual := rewrite(tree, func(part *syntax.Expr) *syntax.Expr {
		if part.IsName("_") {
			return subject
		}
		return nil
	})
	test := &syntax.Expr{Kind: syntax.Comparison, Operators: []string{"=="}, Operands: []*syntax.Expr{actual, f.Expected()}}
	if actual.Kind == syntax.Comparison && f.Value == true {
		test = actual
	}
	w.body = append(w.body, &syntax.Assert{Test: test})
}
