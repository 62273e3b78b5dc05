package outline

import (
	"slices"
	"strings"
	"unicode"
)

// Name is one public name of a library. A member of a class is called `Class.member`.
type Name struct {
	Symbol
	// Class is "" for a name of the top level. Member is the name without it, and "" for a library that is itself a function.
	Class, Member string
	// IsEnum marks a class whose members are its only objects.
	IsEnum bool
	// Origin is the name of a member in the public class from which it is inherited. For any other it is the name itself.
	Origin string
}

// IsOwnFunction reports whether it is a function, class or method, and not one that another name stands for by inheritance.
func (n Name) IsOwnFunction() bool {
	return (n.Kind == Function || n.Kind == Class) && n.Origin == n.Name
}

// Public lists every public name, with the members and operators of each class after that class. The function
// ask gives the outline at a route, or nil. A library that can itself be called goes by the name self.
// Whole docs take a question for each function, so without withDocs there are only summaries.
func Public(ask func(Route) *Outline, self string, withDocs bool) []Name {
	l := lister{ask: ask, self: self, withDocs: withDocs, seen: map[string]bool{}}
	l.list(nil)
	for i, name := range l.names {
		l.names[i].Origin = name.Name
		home := slices.IndexFunc(name.Homes, func(class string) bool { return l.seen[class+"."+name.Member] })
		if home >= 0 && name.Class != "" {
			l.names[i].Origin = name.Homes[home] + "." + name.Member
		}
	}
	return l.names
}

type lister struct {
	ask      func(Route) *Outline
	self     string
	withDocs bool
	seen     map[string]bool
	names    []Name
}

func (l *lister) list(route Route) {
	root := l.ask(route)
	if root == nil {
		return
	}
	if root.Kind == Function || root.Kind == Class {
		l.add(Name{Symbol: root.Symbol}, route)
	}
	for _, member := range root.Members {
		switch {
		case member.Name == "default" && root.Kind != Module && len(route) == 0:
			// Steps reach the names of an ES module's default export as if they were its own.
			defer l.list(Route{member.Name})
		case member.Kind != Module && !member.IsBorrowed && member.Name != "default":
			l.add(Name{Symbol: member, Member: member.Name}, route.Then(member.Name))
		}
	}
}

func (l *lister) add(name Name, route Route) {
	switch {
	case name.Class != "":
		name.Name = name.Class + "." + name.Member
	case name.Member == "":
		name.Name = l.self
	}
	if l.seen[name.Name] {
		return
	}
	l.seen[name.Name] = true
	var whole *Outline
	if name.Kind == Class || l.withDocs && name.Kind != Value && name.Kind != Property {
		whole = l.ask(route)
	}
	if whole != nil {
		name.Doc, name.IsEnum = whole.Doc, whole.Has("__members__")
	}
	l.names = append(l.names, name)
	if whole != nil && name.Kind == Class && name.Class == "" {
		l.addMembers(name, route, whole)
	}
}

func (l *lister) addMembers(class Name, route Route, whole *Outline) {
	object := l.ask(route.Then(Result))
	if object == nil || class.IsEnum {
		object = &Outline{}
	}
	add := func(member Symbol, route Route) {
		l.add(Name{Symbol: member, Class: class.Name, Member: member.Name}, route.Then(member.Name))
	}
	for _, member := range object.Members {
		if !member.IsBorrowed && (member.Kind == Function || member.Kind == Property) {
			add(member, route.Then(Result))
		}
	}
	for _, member := range whole.Members {
		isStatic := member.Kind == Function && !class.IsEnum && class.Member != ""
		if !member.IsBorrowed && (isStatic || member.Kind == Value) {
			member.IsStatic = true
			add(member, route)
		}
	}
	for _, special := range object.Specials {
		l.add(Name{Symbol: Symbol{Kind: Operator}, Class: class.Name, Member: special}, route.Then(Result, special))
	}
}

// Fold returns the form in which names of two languages are compared: without case or underscores.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Parameter is one parameter of a function, as far as its signature tells.
type Parameter struct {
	// Type and Default are as the library's language writes them, or "".
	Name, Type, Default string
	// IsRest marks one that takes any number of arguments, and IsOptional is then set too.
	IsOptional, IsRest bool
	// IsKeywordOnly and IsPositionalOnly are Python's.
	IsKeywordOnly, IsPositionalOnly bool
}

// Structured returns the parameters that a caller may give. It leaves out `**kwargs`, and optional ones that are private.
func (s Symbol) Structured() (params []Parameter) {
	keywordOnly := false
	for _, text := range s.Parameters {
		head, fallback, hasDefault := strings.Cut(text, "=")
		name, annotation, hasColon := strings.Cut(strings.TrimSpace(head), ":")
		if !hasColon && name != "" && unicode.IsLetter(rune(name[0])) {
			name, annotation, _ = strings.Cut(name, " ") // Go and C have no colon.
		}
		p := Parameter{Name: strings.TrimLeft(name, "*."), Type: strings.TrimSpace(annotation), Default: strings.TrimSpace(fallback)}
		p.IsRest = p.Name != name || strings.HasPrefix(p.Type, "...")
		p.IsOptional, p.IsKeywordOnly, p.IsPositionalOnly = hasDefault || p.IsRest, keywordOnly, p.IsRest
		switch {
		case name == "/":
			for i := range params {
				params[i].IsPositionalOnly = true
			}
		case name == "*", hasDefault && strings.HasPrefix(name, "_"):
			keywordOnly = true
		case !strings.HasPrefix(name, "**"):
			params, keywordOnly = append(params, p), keywordOnly || p.IsRest
		}
	}
	return slices.Clip(params)
}
