// Package introspect ties the names in a spec to its library. It finds where a spec
// uses a name, even in text that is half typed, asks the loaded library about it,
// and reports those that the library lacks. Nothing that a spec names is called.
package introspect

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Library is what `backend:` names.
type Library struct {
	Backend *kinds.Backend
	Name    string
	ESM     bool
}

// Ref refers to a value of a library. The zero Ref stands for an unknown value.
type Ref struct {
	Library
	Route outline.Route
	// Made is set for a value that the steps make themselves. It describes the value, so the library is not asked.
	Made *Made
}

// Known reports whether the Ref leads anywhere.
func (r Ref) Known() bool { return r.Backend != nil && r.Name != "" }

// Then returns the value further along a route.
func (r Ref) Then(steps ...string) Ref {
	const longest = 64
	if !r.Known() || len(r.Route) > longest {
		return Ref{}
	}
	if r.Made != nil && len(steps) > 0 {
		return r.Made.then(steps[0]).Then(steps[1:]...)
	}
	return Ref{r.Library, r.Route.Then(steps...), r.Made}
}

// Role says what a name stands for.
type Role uint8

// The roles of a name.
const (
	// Member is a name in its Owner.
	Member Role = iota
	// Keyword names an argument of a call to its Owner.
	Keyword
	// Exception is a class to be raised, which may be dotted. Its Owner lists them.
	Exception
	// Module is a library to load. Its Owner lists them.
	Module
	Variable
	Helper
	// Syntax, Text, Number and Comment are the rest of an expression.
	Syntax
	Text
	Number
	Comment
)

// Written is a node with the file that holds it. Node is nil for what is not given.
type Written struct {
	File *source.File
	Node *grammar.Node
}

// Use is a name where it is written.
type Use struct {
	Written
	Span source.Span
	Role Role
	Name string
	// Owner is where the name is looked up, and Value what it stands for.
	Owner, Value Ref
	// Certainty limits how far the Owner's list of names is trusted. It is lowered where the spec may expect the name to be
	// missing.
	Certainty outline.Certainty
	// Binding is where a variable was last bound, which may be here.
	Binding source.Span
	// Scope is set for a name that starts an expression.
	Scope *Scope
}

// Scope describes what, other than the library's names, may start an expression at some place.
type Scope struct {
	Variables []string
	// Call is the call whose argument starts here, or nil.
	Call *Call
	// Statement says that a statement starts here, and Inner that the expression is in steps or in brackets.
	Statement, Inner bool
	// MayBeKey says that the name stands in braces with no value after it, so that on Node it may become a key.
	MayBeKey bool
}

// Call is a list of arguments.
type Call struct {
	Written
	// Span lies between the brackets.
	Span   source.Span
	Name   string
	Callee Ref
	// IsHelper says that Name is one of the helpers of steps.
	IsHelper bool
	// Arguments has at least one item, which may be empty.
	Arguments []Argument
}

// Argument is where one starts, and its keyword if it has one.
type Argument struct {
	Start   int
	Keyword string
}

// Uses holds what a part of a spec says about libraries.
type Uses struct {
	Names []Use
	Calls []*Call
}

// At returns the name at an offset of a node, or nil.
func (u *Uses) At(node *grammar.Node, offset int) *Use {
	i := slices.IndexFunc(u.Names, func(use Use) bool {
		return use.Node == node && use.Role < Syntax && use.Span.Contains(offset)
	})
	if i >= 0 {
		return &u.Names[i]
	}
	return nil
}

// CallAt returns the innermost call around an offset and the index of the argument there, or nil.
func (u *Uses) CallAt(offset int) (found *Call, argument int) {
	for _, call := range u.Calls {
		if call.Span.Contains(offset) && (found == nil || call.Span.Start > found.Span.Start) {
			found = call
		}
	}
	for found != nil && argument+1 < len(found.Arguments) && found.Arguments[argument+1].Start <= offset {
		argument++
	}
	return found, argument
}

// Get returns the value of a key of a mapping.
func (w Written) Get(key string) Written {
	for _, pair := range slices.Backward(w.pairs()) {
		if pair.Key.Text == key {
			return w.at(pair.Value)
		}
	}
	return Written{}
}

func (w Written) at(node *grammar.Node) Written { return Written{w.File, node.Resolved()} }

func (w Written) pairs() []grammar.Pair {
	if w.Node == nil || w.Node.Kind != grammar.MappingNode {
		return nil
	}
	return w.Node.Fields()
}

func (w Written) items() (items []Written) {
	if w.Node != nil {
		for _, item := range w.Node.Items {
			items = append(items, w.at(item))
		}
	}
	return items
}

// text returns a scalar's text, and "" for null or any other node.
func (w Written) text() string {
	if w.Node == nil || w.Node.Kind != grammar.ScalarNode {
		return ""
	}
	bare := w.Node.Style == grammar.PlainStyle || w.Node.Style == grammar.JSONStyle
	if bare && value.FromPlain(w.Node.Text) == nil {
		return ""
	}
	return w.Node.Text
}

// find returns where a part of a scalar's text is written, after from; or the whole scalar if escapes hide it.
func (w Written) find(part string, from int) source.Span {
	at := strings.Index(w.File.Text[from:w.Node.Span.End], part)
	if at < 0 {
		return w.Node.Span
	}
	return source.Span{Start: from + at, End: from + at + len(part)}
}
