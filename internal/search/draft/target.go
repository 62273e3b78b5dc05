package draft

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// target is a function, a class, or a method or property of one.
type target struct {
	// name is as `strength` has it, and path leads to it from the library or from an object of class.
	name                string
	path                []string
	class               *target
	members             []*target
	isClass, isProperty bool
	params              []param
	// space has the types that the spec declares for it, if any.
	space types.Space

	// seeds are the calls that the spec and the library's own examples make.
	seeds     []action
	generator *generate.Generator
	// pool has the scripts that reached something new, and met all that they reached.
	pool []*find
	met  map[feature]bool
	// untried are constants of its code that it has yet to be called with.
	untried value.List
	// firstAnswer is that of the first script that could be written.
	firstAnswer string
	// boilerplate is its first answer that was too long to write.
	boilerplate string
	crashes     int
	// stale counts the rounds since the pool last grew.
	stale int
	// leftOut says why it has no rows, and isDenied that it must not be called again.
	leftOut  string
	isDenied bool
}

// param is a parameter, as far as its signature tells.
type param struct {
	name, annotation string
	// written is its default as the signature has it, and members are those of the enum that it takes.
	written string
	members []string
	// fallback holds its default, if that is a literal.
	fallback                             value.List
	isOptional, isKeyword, isKeywordOnly bool
}

func (p param) isFlag() bool {
	return strings.TrimSpace(p.annotation) == "bool" || len(p.fallback) > 0 && (p.fallback[0] == true || p.fallback[0] == false)
}

// readParams takes parameters as the library's language writes them. Where they are unknown, it guesses at three.
func readParams(written []string, driver kinds.Family) (params []param) {
	if written == nil {
		written = []string{"a?", "b?", "c?", "/"}
	}
	keywordOnly := false
	for _, text := range written {
		head, fallback, hasDefault := strings.Cut(text, "=")
		name, annotation, _ := strings.Cut(head, ":")
		name, isGuess := strings.CutSuffix(strings.TrimSpace(name), "?")
		switch {
		case name == "/":
			for i := range params {
				params[i].isKeyword = false
			}
		case name == "*":
			keywordOnly = true
		case strings.HasPrefix(name, "**"):
		case strings.HasPrefix(name, "_") && hasDefault && driver == kinds.Python:
			keywordOnly = true // It is private, and no later one can be reached by position.
		case strings.HasPrefix(name, "*") || strings.HasPrefix(name, "..."):
			rest := param{name: name, annotation: annotation, isOptional: true}
			params, keywordOnly = append(params, rest, rest, rest), true
		default:
			p := param{name: name, annotation: annotation, written: fallback, isKeyword: driver == kinds.Python, isKeywordOnly: keywordOnly}
			// JavaScript's signatures seldom say what may be left out.
			p.isOptional = hasDefault || isGuess || driver == kinds.Node && len(params) > 0
			if v, ok := literalOf(fallback); ok {
				p.fallback = value.List{v}
			}
			params = append(params, p)
		}
	}
	return params
}

// lister finds the targets of a library.
type lister struct {
	ctx     context.Context
	session *runtime.Session
	driver  kinds.Family
	// public has the names that `strength` measures, and self is that of a library that can be called.
	public  map[string]bool
	self    string
	root    *outline.Outline
	targets []*target
	// docs are the texts in which examples may stand.
	docs []string
	err  error
}

func (l *lister) outline(route outline.Route) *outline.Outline {
	found, err := l.session.Outline(l.ctx, route)
	if err != nil && l.ctx.Err() != nil {
		l.err = err
	}
	if found == nil {
		return &outline.Outline{}
	}
	l.docs = append(l.docs, found.Doc)
	return found
}

func (l *lister) params(written []string) []param {
	params := readParams(written, l.driver)
	for i, p := range params {
		params[i].members = l.membersOf(p)
	}
	return params
}

func (l *lister) list(route outline.Route) {
	root := l.outline(route)
	l.root = root
	if root.Kind == outline.Function || root.Kind == outline.Class {
		l.add(l.self, route, root)
	}
	for _, member := range root.Members {
		switch {
		case member.Name == "default" && len(route) == 0 && l.driver == kinds.Node:
			l.list(route.Then(member.Name))
		case l.public[member.Name] && identifier.MatchString(member.Name):
			l.add(member.Name, route.Then(member.Name), l.outline(route.Then(member.Name)))
		}
	}
}

func (l *lister) add(name string, route outline.Route, found *outline.Outline) {
	if slices.ContainsFunc(l.targets, func(t *target) bool { return t.name == name }) {
		return
	}
	t := &target{name: name, path: route, isClass: found.Kind == outline.Class, params: l.params(found.Parameters)}
	if l.targets = append(l.targets, t); !t.isClass {
		return
	}
	object := route.Then(outline.Result)
	instance := l.outline(object)
	for _, member := range instance.Members {
		method := &target{name: name + "." + member.Name, path: []string{member.Name}, class: t, isProperty: member.Kind == outline.Property}
		if member.Kind != outline.Function && !method.isProperty || !identifier.MatchString(member.Name) {
			continue
		}
		described := l.outline(object.Then(member.Name))
		if !method.isProperty {
			method.params = l.params(member.Parameters)
		}
		// An attribute that is merely stored may be only the class's workings.
		if !method.isProperty || described.Line > 0 || l.driver == kinds.Node {
			t.members = append(t.members, method)
		}
	}
	for _, special := range slices.Sorted(maps.Keys(operators)) {
		if instance.Has(special) {
			t.members = append(t.members, &target{name: name + "." + special, path: []string{special}, class: t, params: []param{{name: "other"}}})
		}
	}
	l.targets = append(l.targets, t.members...)
	for _, member := range found.Members {
		if static := name + "." + member.Name; l.driver == kinds.Node && l.public[static] && identifier.MatchString(member.Name) {
			l.add(static, route.Then(member.Name), l.outline(route.Then(member.Name)))
		}
	}
}
