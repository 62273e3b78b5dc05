package introspect

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Ask returns the outline of a value, or nil if that is unknown. A *LoadError means that the whole library failed to load.
type Ask func(Ref) (*outline.Outline, error)

// ErrPending is returned by an Ask that does not wait, when the answer has not arrived yet.
var ErrPending = errors.New("the library has not answered yet")

// Check reports the names in a spec that its libraries lack, under the user's rules. memory may be nil.
func Check(checked *project.Loaded, ask Ask, memory *Memory) []source.Diagnostic {
	c := &checker{Loaded: checked, ask: ask, verdicts: map[string]verdict{}, seen: map[place]bool{}}
	header, library := HeaderOf(checked), checked.Spec.Library
	own := Library{library.Backend, library.Name, library.ESM}
	uses := HeaderUses(header).Names
	if checked.Tree == nil && library.Backend != nil {
		uses = []Use{{Written: Written{File: checked.Spec.File}, Role: Module, Name: own.Name, Value: Ref{Library: own}}}
	}
	// A package that is run only as a command may have nothing to load.
	needsLibrary := func(inv *spec.Invariant) bool { return inv.Kind == nil || inv.Kind.On != kinds.Command }
	if len(checked.Spec.Invariants) > 0 && !slices.ContainsFunc(checked.Spec.Invariants, needsLibrary) {
		return nil
	}
	for _, q := range questionsIn(uses) {
		c.check(q, q.Value.Library == own)
	}
	c.invariants(header, memory)
	return c.found
}

// invariants skips each one that the memory knows, unless one of its names is wrong. The
// remembered positions are out of date, so an invariant with a mistake is read again.
func (c *checker) invariants(header Written, memory *Memory) {
	last, next := memory.advance(c.Loaded)
	isWrong := func(q question) bool { return c.verdictOn(q).code != nil }
	for inv := range toCheck(c.Spec) {
		text := ownText(inv)
		questions, isKnown := last.blocks[text]
		if !isKnown || slices.ContainsFunc(questions, isWrong) {
			questions = questionsIn(writtenAs(c.Loaded, header, inv).Uses().Names)
			for _, q := range questions {
				c.check(q, true)
			}
		}
		if next != nil && text != "" {
			next.blocks[text] = questions
		}
	}
	if next != nil {
		memory.last.Store(next)
	}
}

// Invariants yields those whose names are to be checked, both as they are written and as the checker bound them.
func Invariants(checked *project.Loaded) iter.Seq2[Invariant, *spec.Invariant] {
	return func(yield func(Invariant, *spec.Invariant) bool) {
		header := HeaderOf(checked)
		for inv := range toCheck(checked.Spec) {
			if !yield(writtenAs(checked, header, inv), inv) {
				return
			}
		}
	}
}

// toCheck leaves out an invariant that may be skipped, since it may use names that only another
// platform or version has. It also leaves out a row that has the same names as the row before it.
func toCheck(s *spec.Spec) iter.Seq[*spec.Invariant] {
	return func(yield func(*spec.Invariant) bool) {
		previous := &spec.Invariant{}
		for _, inv := range s.Invariants {
			if inv.SkipIf != "" || inv.Given("skip") || inv.Kind == nil || sharesNames(inv, previous) {
				continue
			}
			previous = inv
			if !yield(inv) {
				return
			}
		}
	}
}

// sharesNames reports whether two rows differ only in their data: arguments, results and the values of variables.
func sharesNames(a, b *spec.Invariant) bool {
	isData := func(field string) bool {
		return field == "expected" || strings.HasSuffix(field, "args") && field != "kwargs" || a.KindName == kinds.StepsKind && IsVariable(field)
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(x, y spec.Field) bool {
		return x.Name == y.Name && (x.Node == y.Node || isData(x.Name))
	})
}

// HeaderOf returns the sections of a spec as one mapping. A compiled spec has none.
func HeaderOf(checked *project.Loaded) Written {
	mapping := &grammar.Node{Kind: grammar.MappingNode}
	if checked.Tree != nil {
		for _, block := range checked.Tree.Blocks {
			if block.Kind == grammar.SectionBlock {
				mapping.Pairs = append(mapping.Pairs, grammar.Pair{Key: block.Key, Value: block.Value})
			}
		}
	}
	return Written{checked.Spec.File, mapping}
}

// writtenAs returns an invariant as it is written. The checker expands `call:` into other fields, and this undoes that.
func writtenAs(checked *project.Loaded, header Written, inv *spec.Invariant) Invariant {
	written := func(name string) Written {
		field := inv.Field(name)
		switch {
		case field == nil || field.Node == nil:
			return Written{}
		case field.Shared:
			return Written{checked.Spec.File, field.Node.Resolved()}
		}
		return Written{inv.Origin.File, field.Node.Resolved()}
	}
	// The parts of a `call:` share its node.
	var call Written
	function := written("function")
	if function.Node == written("args").Node {
		call = function
	}
	steps := written("steps")
	if steps.Node != nil && steps.Node.Text != inv.Text("steps") {
		call = steps
	}
	variables := map[string]source.Span{}
	for _, field := range inv.Fields {
		if inv.KindName == kinds.StepsKind && IsVariable(field.Name) {
			variables[field.Name] = source.Span{}
		}
	}
	library := checked.Spec.Library
	return Invariant{
		Header: header, Library: Library{library.Backend, library.Name, library.ESM}, Kind: inv.Kind, Variables: variables,
		Field: func(name string) Written {
			field := written(name)
			switch {
			case name == "call":
				return call
			case call.Node == nil || field.Node != call.Node:
				return field
			}
			return Written{}
		},
	}
}

type checker struct {
	*project.Loaded
	ask      Ask
	verdicts map[string]verdict
	seen     map[place]bool
	found    []source.Diagnostic
}

type place struct {
	file *source.File
	span source.Span
}

// verdict is the result of checking one name. code is nil if the name is right.
type verdict struct {
	code           *codes.Code
	message, meant string
}

// question is a use that the library can be asked about. Uses with the same key get the same verdict.
type question struct {
	Use
	key string
}

func questionsIn(uses []Use) (questions []question) {
	for _, use := range uses {
		if use.Role == Module || use.Role < Module && use.Owner.Known() && use.Certainty != outline.Open {
			key := strings.Join([]string{string(rune(use.Role)), string(use.Certainty), use.Name, use.Owner.key()}, "\x00")
			questions = append(questions, question{use, key})
		}
	}
	return questions
}

func (c *checker) verdictOn(q question) verdict {
	v, isKnown := c.verdicts[q.key]
	if !isKnown {
		v = []func(Use) verdict{Member: c.member, Keyword: c.keyword, Exception: c.exception, Module: c.module}[q.Role](q.Use)
		c.verdicts[q.key] = v
	}
	return v
}

// check reports a wrong name once for each place. Unless isNeeded is set, a library that fails to load is not reported.
func (c *checker) check(q question, isNeeded bool) {
	v, at := c.verdictOn(q), place{q.File, q.Span}
	if v.code == nil || c.seen[at] || v.code == codes.NotLoaded && !isNeeded {
		return
	}
	c.seen[at] = true
	d, isWanted := Mistake{q.Use, v.code, v.message, v.meant}.Diagnostic(c.Loaded)
	if isWanted {
		c.found = append(c.found, d)
	}
}

// Mistake is a name that is wrong, or wrongly used. Meant is the name that was likely meant, or "".
type Mistake struct {
	Use
	Code           *codes.Code
	Message, Meant string
}

// Diagnostic converts the mistake, with the severity that the user's rules give it. isWanted is false if the rules hide it,
// or if the checker has already reported an error there.
func (m Mistake) Diagnostic(checked *project.Loaded) (d source.Diagnostic, isWanted bool) {
	d = source.Diagnostic{File: m.File, Span: m.Span, Code: m.Code.Name, Message: m.Message,
		Severity: cmp.Or(checked.Options.Rules[m.Code.Name], m.Code.Severity)}
	if m.Meant != "" {
		d.Message += "; did you mean `" + m.Meant + "`?"
	}
	isPlain := !strings.ContainsAny(m.Meant, " \t\r\n\"'\\#,[]{}")
	if m.Meant != "" && isPlain && m.File.Slice(m.Span) == m.Name {
		d.Fix = &source.Fix{Title: "Change to `" + m.Meant + "`", Edits: []source.Edit{{Span: m.Span, Text: m.Meant}}}
	}
	isEcho := slices.ContainsFunc(checked.Diagnostics, func(other source.Diagnostic) bool {
		return other.File == d.File && other.Severity == source.Error && other.Span.Start <= d.Span.Start && d.Span.End <= other.Span.End &&
			m.Node != nil && m.Node.Span.Contains(other.Span.Start)
	})
	return d, d.Severity != "off" && !isEcho && !spec.Ignores(checked.Spec, d)
}

func (c *checker) member(use Use) verdict {
	owner, _ := c.ask(use.Owner)
	if owner == nil || owner.Certainty == outline.Open || owner.Has(use.Name) {
		return verdict{}
	}
	meant, _ := phrase.Closest(use.Name, owner.Names())
	if (owner.Certainty != outline.Closed || use.Certainty != outline.Closed) && !phrase.IsTypo(use.Name, meant) {
		return verdict{}
	}
	// A submodule, or a symbol of a C library's dependency, is found only when asked for.
	found, err := c.ask(use.Value)
	if found != nil || err != nil {
		return verdict{}
	}
	return verdict{codes.UnknownName, fmt.Sprintf("%s has no `%s`", use.Owner.describe(owner), use.Name), meant}
}

func (c *checker) keyword(use Use) verdict {
	callee, _ := c.ask(use.Owner)
	if callee == nil || !callee.OnlyKeywords || slices.Contains(callee.Keywords, use.Name) {
		return verdict{}
	}
	meant, near := phrase.Closest(use.Name, callee.Keywords)
	message := fmt.Sprintf("`%s` takes no keyword `%s`", callee.Name, use.Name)
	if !near && len(callee.Keywords) > 0 {
		message += "; it takes " + phrase.List(callee.Keywords)
	}
	return verdict{codes.UnknownName, message, meant}
}

// exception reports only a near miss, since a class may be in a module that a call has yet to load.
func (c *checker) exception(use Use) verdict {
	classes, _ := c.ask(use.Owner)
	if classes == nil || classes.Has(use.Name) {
		return verdict{}
	}
	meant, _ := phrase.Closest(use.Name, classes.Names())
	last := func(name string) string { return name[strings.LastIndex(name, ".")+1:] }
	if !phrase.IsTypo(use.Name, meant) || !phrase.IsTypo(last(use.Name), last(meant)) {
		return verdict{}
	}
	return verdict{codes.UnknownName, fmt.Sprintf("there is no exception class `%s`", use.Name), meant}
}

func (c *checker) module(use Use) verdict {
	_, err := c.ask(use.Value)
	failure, failed := errors.AsType[*LoadError](err)
	if !failed {
		return verdict{}
	}
	v := verdict{code: codes.NotLoaded, message: "its names are not checked: " + phrase.Shorten(failure.Error(), 400)}
	missing, isMissing := errors.AsType[*runtime.MissingError](failure.Err)
	if !isMissing || !use.Owner.Known() {
		return v
	}
	others, err := c.ask(use.Owner)
	if errors.Is(err, ErrPending) {
		return verdict{}
	}
	if others != nil {
		prefix := use.Name[:strings.LastIndex(use.Name, use.Owner.separator())+1]
		name := use.Name[len(prefix):]
		meant, _ := phrase.Closest(name, others.Names())
		if !others.Has(name) && isMisspeltLibrary(name, meant) {
			return verdict{codes.UnknownName, missing.What + " was not found", prefix + meant}
		}
	}
	return v
}

// isMisspeltLibrary distinguishes a typo from a real package that is not installed. Real names often differ by a letter at
// either end (ujson and json, httpx and http), and short ones by any letter (simpy and sympy).
func isMisspeltLibrary(written, meant string) bool {
	const longName = 7
	if meant == "" || !phrase.IsTypo(written, meant) {
		return false
	}
	a, b := []rune(strings.ToLower(written)), []rune(strings.ToLower(meant))
	hasSameLetters := slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	hasSameEnds := len(b) >= longName && slices.Equal(a[:2], b[:2]) && a[len(a)-1] == b[len(b)-1]
	return hasSameLetters || hasSameEnds && phrase.IsSureTypo(written, meant)
}

// separator is what stands between a package and the names that a catalogue lists.
func (r Ref) separator() string {
	if r.Backend.Driver == kinds.Python {
		return "."
	}
	return ":"
}

func (r Ref) key() string {
	if !r.Known() {
		return ""
	}
	return r.Backend.Name + "\x00" + r.Name + "\x00" + strings.Join(r.Route, "\x00")
}

// describe names a value in a message.
func (r Ref) describe(o *outline.Outline) string {
	last := len(r.Route) - 1
	switch {
	case last < 0:
		return "`" + r.Name + "`"
	case r.Route[last] == outline.Result || r.Made != nil:
		return "an object of `" + o.Name + "`"
	}
	return "`" + strings.ReplaceAll(strings.TrimPrefix(strings.Join(r.Route, "."), outline.Host+"."), "."+outline.Result, outline.Result) + "`"
}
