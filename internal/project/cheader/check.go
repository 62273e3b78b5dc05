package cheader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// Check reports the `arg_types` and `restype` of a spec that disagree with the header, under the user's rules.
func (h *Header) Check(checked *project.Loaded) []source.Diagnostic {
	c := &comparison{Loaded: checked, header: h, seen: map[place]bool{}}
	if checked.Tree == nil {
		return nil
	}
	functions := c.section("functions")
	if functions.node != nil {
		c.functions(functions)
	}
	for _, inv := range checked.Spec.Invariants {
		// What is skipped here may be written for another platform's prototype.
		if inv.Kind != nil && inv.Kind.On == kinds.C && inv.SkipIf == "" {
			c.invariant(inv)
		}
	}
	return c.found
}

// Unread reports, at a spec's `api_header`, the error with which Read failed. A spec runs without its
// header, and most machines lack a library's development package, so a missing header is only a hint.
func Unread(checked *project.Loaded, cause error) []source.Diagnostic {
	c := &comparison{Loaded: checked, seen: map[place]bool{}}
	code := *codes.NotLoaded
	_, isMissing := errors.AsType[notInstalled](cause)
	if isMissing {
		code.Severity = source.Hint
	}
	at := c.section("api_header")
	if at.node != nil {
		c.reportAs(&code, at, nil, "its prototypes are not checked: "+phrase.Shorten(cause.Error(), 400))
	}
	return c.found
}

type comparison struct {
	*project.Loaded
	header *Header
	// seen keeps the rows of a table from repeating a mistake that they share.
	seen  map[place]bool
	found []source.Diagnostic
}

// place is a node in its file. The node is nil for what is not given.
type place struct {
	file *source.File
	node *grammar.Node
}

func (p place) get(key string) place {
	if p.node != nil {
		for _, pair := range slices.Backward(p.node.Fields()) {
			if pair.Key.Text == key {
				return place{p.file, pair.Value.Resolved()}
			}
		}
	}
	return place{}
}

func (p place) text() string {
	if p.node == nil {
		return ""
	}
	return p.node.Text
}

// section returns the value of a top-level key. A compiled spec has none.
func (c *comparison) section(key string) (found place) {
	for _, block := range cmp.Or(c.Tree, &grammar.Tree{}).Blocks {
		if block.Kind == grammar.SectionBlock && block.Key.Text == key {
			found = place{c.Spec.File, block.Value.Resolved()}
		}
	}
	return found
}

func (c *comparison) functions(section place) {
	for _, pair := range section.node.Fields() {
		entry := section.get(pair.Key.Text)
		binding := entry.get("binding")
		symbol := cmp.Or(binding.get("symbol").text(), binding.text(), pair.Key.Text)
		c.prototype(symbol, cmp.Or(binding.get("arg_types"), entry.get("arg_types")), cmp.Or(binding.get("restype"), entry.get("restype")))
	}
}

func (c *comparison) invariant(inv *spec.Invariant) {
	field := func(name string) place {
		given := inv.Field(name)
		switch {
		case given == nil || given.Node == nil:
			return place{}
		case given.Shared:
			return place{c.Spec.File, given.Node.Resolved()}
		default:
			return place{inv.Origin.File, given.Node.Resolved()}
		}
	}
	c.prototype(field("function").text(), field("arg_types"), field("restype"))
	chain := field("chain")
	if chain.node != nil {
		for _, item := range chain.node.Items {
			step := place{chain.file, item.Resolved()}
			c.prototype(step.get("function").text(), step.get("arg_types"), step.get("restype"))
		}
	}
}

func (c *comparison) prototype(symbol string, argTypes, restype place) {
	f := c.header.Functions[symbol]
	if f == nil {
		return
	}
	if restype.node != nil && !c.readsResult(restype.text(), f.Result) {
		c.mismatch(restype, f.Result, fmt.Sprintf("`%s` returns `%s`", f.Name, f.Result.Written))
	}
	if argTypes.node == nil || argTypes.node.Kind != grammar.SequenceNode {
		return
	}
	tokens := slices.DeleteFunc(slices.Clone(argTypes.node.Items), func(item *grammar.Node) bool { return item.Text == kinds.Ellipsis })
	if len(tokens) < len(f.Parameters) || len(tokens) > len(f.Parameters) && !f.IsVariadic {
		c.report(argTypes, nil, "`arg_types` has %s, but the header declares `%s`", phrase.Count(len(tokens), "type"), f.Prototype())
		return
	}
	for i, parameter := range f.Parameters {
		token := place{argTypes.file, tokens[i].Resolved()}
		if !c.passes(token.text(), parameter.Type) {
			c.mismatch(token, parameter.Type, fmt.Sprintf("parameter %d of `%s` is `%s`", i+1, f.Name, parameter.Written))
		}
	}
}

// passes reports whether an argument of the spec's type reaches a parameter whole.
func (c *comparison) passes(token string, parameter Type) bool {
	given, want := kinds.LookupCType(token), parameter.Scalar
	declared := c.Spec.Document.Map("types").Map(token)
	switch {
	case given == nil && declared.Has("struct"):
		return want == nil
	case given == nil && declared.Has("callback"):
		return want != nil && want.IsPointer()
	case given == nil:
		return true // The checker reports it.
	case want == nil:
		return false
	case given.Class == kinds.CFloat || want.Class == kinds.CFloat:
		return given == want
	case !given.Result && !given.IsPointer():
		return true // `int` and `size_t` fill a register, which serves any integer and a null pointer.
	}
	return given.IsPointer() == want.IsPointer() && given.Width() == want.Width()
}

// readsResult reports whether the spec's type gives the value that was returned. `void` reads none.
func (c *comparison) readsResult(token string, result Type) bool {
	given, want := kinds.LookupCType(token), result.Scalar
	switch {
	case given == nil || want == nil && given.Class != kinds.CVoid:
		return c.passes(token, result)
	case given.Class == kinds.CVoid:
		return true
	case want.Class == kinds.CVoid:
		// The Theseus tools have no `void`, so their specs give some other type and drop the value.
		return true
	}
	hasSign := !given.IsPointer() && result.Constants == nil
	return c.passes(token, result) && (!hasSign || given.Class == want.Class)
}

func (c *comparison) mismatch(token place, want Type, fact string) {
	if want.Scalar == nil {
		c.report(token, nil, "%s, not a `%s`", fact, token.text())
		return
	}
	fix := &source.Fix{Title: "Change to `" + want.Scalar.Name + "`", Edits: []source.Edit{{Span: token.node.Span, Text: want.Scalar.Name}}}
	if token.file != c.Spec.File {
		fix = nil
	}
	c.report(token, fix, "%s, which is `%s`, not `%s`", fact, want.Scalar.Name, token.text())
}

func (c *comparison) report(at place, fix *source.Fix, format string, args ...any) {
	c.reportAs(codes.WrongPrototype, at, fix, fmt.Sprintf(format, args...))
}

func (c *comparison) reportAs(code *codes.Code, at place, fix *source.Fix, message string) {
	d := source.Diagnostic{File: at.file, Span: at.node.Span, Code: code.Name, Message: message, Fix: fix,
		Severity: cmp.Or(c.Options.Rules[code.Name], code.Severity)}
	if !c.seen[at] && d.Severity != "off" && !spec.Ignores(c.Spec, d) {
		c.found = append(c.found, d)
	}
	c.seen[at] = true
}
