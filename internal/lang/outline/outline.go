// Package outline describes what a loaded library has, as the workers report it
// and the editor and `check --load` use it.
package outline

import (
	"slices"
	"strings"
)

// Route leads from a library to a value. Each step is a name or one of the constants.
type Route []string

// The steps that are not names. All but Result can only come first.
const (
	// Result is what a call would give, going by the class or the annotation. Nothing is called.
	Result = "()"
	// Host is Python's `builtins` or JavaScript's `globalThis`.
	Host = "@host"
	// Exceptions has every exception class as a member, under each name that `raises` takes.
	Exceptions = "@exceptions"
	// Modules has the libraries that could be loaded. Any further steps name a package to look in.
	Modules = "@modules"
)

// Then returns a longer route.
func (r Route) Then(steps ...string) Route { return slices.Concat(r, steps) }

// The kinds of Symbol.
const (
	Function  = "function"
	Class     = "class"
	Exception = "exception"
	Module    = "module"
	Property  = "property"
	Value     = "value"
	// Operator is a special method of Python's, such as `__add__`. Only Public gives it.
	Operator = "operator"
)

// Symbol is a name of a library. Its texts are the library's: escape them wherever they are shown.
type Symbol struct {
	Name, Kind string
	// Parameters are as the library's language writes them, and nil where they are unknown.
	Parameters []string
	Returns    string
	Doc        string
	// IsStatic marks a method that is called on its class.
	IsStatic bool
	// IsBorrowed marks a name that the library only imports, or inherits from the language's own classes.
	IsBorrowed bool
	// Homes names the classes that have a member, from the one that defines it down to its owner.
	Homes []string
	// Code is the name under which coverage lists a function, or "" if it is native.
	Code string
}

// Signature returns the parameters in brackets, or "" if they are unknown.
func (s Symbol) Signature() string {
	if s.Parameters == nil {
		return ""
	}
	return "(" + strings.Join(s.Parameters, ", ") + ")"
}

// Certainty says how far a list of names can be trusted to be whole.
type Certainty string

// The certainties.
const (
	// Open is for names that may be made on demand.
	Open Certainty = ""
	// Likely is for what code could add to, so that only a near miss is a mistake.
	Likely Certainty = "likely"
	Closed Certainty = "closed"
)

// Outline describes the value at the end of a route.
type Outline struct {
	Symbol
	// File and Line, which counts from 1, say where it is defined, if that is known.
	File string
	Line int
	// Members are its public names, and Hidden the others that exist.
	Members   []Symbol
	Hidden    []string
	Certainty Certainty
	// IgnoresCase says that a name is found whatever its case and underscores.
	IgnoresCase bool
	// Specials are the special methods that an object's own classes define.
	Specials []string
	// Keywords are the names by which arguments can be given, and OnlyKeywords says that no others can.
	Keywords     []string
	OnlyKeywords bool
}

// Names returns those of the members, then the hidden ones.
func (o *Outline) Names() []string {
	names := make([]string, len(o.Members), len(o.Members)+len(o.Hidden))
	for i, member := range o.Members {
		names[i] = member.Name
	}
	return append(names, o.Hidden...)
}

// Has reports whether a name is known to exist.
func (o *Outline) Has(name string) bool {
	return o.Member(name) != nil || slices.ContainsFunc(o.Hidden, func(hidden string) bool { return o.matches(hidden, name) })
}

func (o *Outline) matches(own, name string) bool {
	return own == name || o.IgnoresCase && Fold(own) == Fold(name)
}

// Member returns the public member of that name, or nil.
func (o *Outline) Member(name string) *Symbol {
	for i := range o.Members {
		if o.matches(o.Members[i].Name, name) {
			return &o.Members[i]
		}
	}
	return nil
}
