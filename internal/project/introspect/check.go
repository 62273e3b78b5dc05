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

// Ask returns the outline of a value, or nil where that cannot be told. A *LoadError is about the whole library.
type Ask func(Ref) (*outline.Outline, error)

// ErrPending is what an Ask that does not wait returns for an answer that has not come.
var ErrPending = errors.New("the library has not answered yet")

// Check reports the names in a spec that its libraries lack, under the user's rules.
func Check(checked *project.Loaded, ask Ask) []source.Diagnostic {
	c := &checker{Loaded: checked, ask: ask, verdicts: map[string]verdict{}, seen: map[place]bool{}}
	header, library := HeaderOf(checked), checked.Spec.Library
	own := Library{library.Backend, library.Name, library.ESM}
	uses := HeaderUses(header).Names
	if checked.Tree == nil && library.Backend != nil {
		uses = []Use{{Written: Written{File: checked.Spec.File}, Role: Module, Name: own.Name, Value: Ref{Library: own}}}
	}
	// A package that is run only as a command may have nothing to load.
	isCommand := func(inv *spec.Invariant) bool { return inv.Kind != nil && inv.Kind.On == kinds.Command }
	if all := checked.Spec.Invariants; len(all) > 0 && !slices.ContainsFunc(all, func(inv *spec.Invariant) bool { return !isCommand(inv) }) {
		return nil
	}
	for _, use := range uses {
		c.check(use, use.Value.Library == own)
	}
	for written := range Invariants(checked) {
		for _, use := range written.Uses().Names {
			c.check(use, true)
		}
	}
	return c.found
}

// Invariants yields those whose names are to be checked, as they are written and as they were bound.
func Invariants(checked *project.Loaded) iter.Seq2[Invariant, *spec.Invariant] {
	return func(yield func(Invariant, *spec.Invariant) bool) {
		header, previous := HeaderOf(checked), &spec.Invariant{}
		for _, inv := range checked.Spec.Invariants {
			// What is skipped here may use names that only another platform or version has.
			if inv.SkipIf != "" || inv.Given("skip") || inv.Kind == nil || sharesNames(inv, previous) {
				continue
			}
			previous = inv
			if !yield(writtenAs(checked, header, inv), inv) {
				return
			}
		}
	}
}

// sharesNames reports whether two rows differ only in their arguments and results.
func sharesNames(a, b *spec.Invariant) bool {
	return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(x, y spec.Field) bool {
		return x.Name == y.Name && (x.Node == y.Node || x.Name == "expected" || strings.HasSuffix(x.Name, "args") && x.Name != "kwargs")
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

// writtenAs returns one of a spec's invariants as it is written, with its `call:` put back.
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
	if function := written("function"); function.Node == written("args").Node {
		call = function
	}
	if steps := written("steps"); steps.Node != nil && steps.Node.Text != inv.Text("steps") {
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
			switch field := written(name); {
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

// verdict is the mistake in a name, if code is not nil.
type verdict struct {
	code           *codes.Code
	message, meant string
}

// check reports a use once. A library that is not needed may be absent.
func (c *checker) check(use Use, needed bool) {
	if use.Role > Module || use.Role != Module && (!use.Owner.Known() || use.Certainty == outline.Open) || c.seen[place{use.File, use.Span}] {
		return
	}
	key := strings.Join([]string{string(rune(use.Role)), string(use.Certainty), use.Name, use.Owner.key()}, "\x00")
	v, known := c.verdicts[key]
	if !known {
		v = []func(Use) verdict{Member: c.member, Keyword: c.keyword, Exception: c.exception, Module: c.module}[use.Role](use)
		c.verdicts[key] = v
	}
	if v.code != nil && (needed || v.code != codes.NotLoaded) {
		c.seen[place{use.File, use.Span}] = true
		d, isWanted := Mistake{use, v.code, v.message, v.meant}.Diagnostic(c.Loaded)
		if isWanted {
			c.found = append(c.found, d)
		}
	}
}

// Mistake is a name that is wrong, or wrongly used. Meant is the name that was likely meant, or "".
type Mistake struct {
	Use
	Code           *codes.Code
	Message, Meant string
}

// Diagnostic returns the mistake under the user's rules. isWanted is false if they hide it, or the checker has reported that place.
func (m Mistake) Diagnostic(checked *project.Loaded) (d source.Diagnostic, isWanted bool) {
	d = source.Diagnostic{File: m.File, Span: m.Span, Code: m.Code.Name, Message: m.Message,
		Severity: cmp.Or(checked.Options.Rules[m.Code.Name], m.Code.Severity)}
	if m.Meant != "" {
		d.Message += "; did you mean `" + m.Meant + "`?"
	}
	if isPlain := !strings.ContainsAny(m.Meant, " \t\r\n\"'\\#,[]{}"); m.Meant != "" && isPlain && m.File.Slice(m.Span) == m.Name {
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
	if found, err := c.ask(use.Value); found != nil || err != nil {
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

// isMisspeltLibrary tells a slip from a package that is not installed. Real ones often differ by a letter at
// either end, as ujson and httpx do from json and http, and short ones by any letter, as simpy and sympy do.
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
	switch last := len(r.Route) - 1; {
	case last < 0:
		return "`" + r.Name + "`"
	case r.Route[last] == outline.Result || r.Made != nil:
		return "an object of `" + o.Name + "`"
	}
	return "`" + strings.ReplaceAll(strings.TrimPrefix(strings.Join(r.Route, "."), outline.Host+"."), "."+outline.Result, outline.Result) + "`"
}
