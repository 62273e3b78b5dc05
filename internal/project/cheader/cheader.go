// Package cheader reads a spec's `api_header` with a C parser, and says what it
// declares in the terms of a spec. It asks the system's C compiler for its include
// folders and predefined macros, and runs nothing of the library's.
package cheader

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Header holds what a header declares, itself or through those that it includes.
type Header struct {
	Path      string
	Functions map[string]*Function
	Constants map[string]*Constant
	// Structs holds the structs that a spec can declare, keyed both by tag and by typedef.
	Structs map[string]*Struct
}

// Declaration is a name where the header declares it. Doc is the comment beside it.
type Declaration struct {
	Name, Doc, File string
	Line            int
}

// Function is a declared function.
type Function struct {
	Declaration
	Signature
}

// Signature is the type of a function.
type Signature struct {
	Result     Type
	Parameters []Member
	// IsVariadic is also set for `f()`, which in C does not say what it takes.
	IsVariadic bool
}

// Member is a parameter, which may have no name, or a field of a struct.
type Member struct {
	Name string
	Type
}

// Type is a C type.
type Type struct {
	// Written is the type as C writes it, with the name of the parameter or field that has it.
	Written string
	// Scalar is the type that a spec writes for it. It is nil for a struct, and for what a spec cannot pass.
	Scalar *kinds.CType
	// Struct is set if the type is a struct that a spec can declare, or a pointer to one.
	Struct *Struct
	// Callback is the function that it points to, and Typedef the header's name for the type, if any.
	Callback *Signature
	Typedef  string
	// Constants names the members of an enum.
	Constants []string
}

// Struct is a C struct whose fields are all numbers, pointers or such structs, at their natural offsets.
type Struct struct {
	Name   string
	Fields []Member
}

// Constant is a member of an enum, or a macro that stands for a number or a text.
type Constant struct {
	Declaration
	Value value.Value
}

// Symbol describes the function as a library's outline would.
func (f *Function) Symbol() outline.Symbol {
	return outline.Symbol{Name: f.Name, Kind: outline.Function, Parameters: f.written(), Returns: f.Result.Written, Doc: f.Doc}
}

// Prototype returns the function's declaration, as C writes it.
func (f *Function) Prototype() string { return Prototype(f.Symbol()) }

// Prototype writes a symbol that a header has described as a C declaration.
func Prototype(symbol outline.Symbol) string {
	start := symbol.Returns + " " + symbol.Name
	if strings.HasSuffix(symbol.Returns, "*") {
		start = symbol.Returns + symbol.Name
	}
	return start + "(" + cmp.Or(strings.Join(symbol.Parameters, ", "), "void") + ")"
}

func (s *Signature) written() []string {
	parameters := []string{}
	for _, parameter := range s.Parameters {
		parameters = append(parameters, parameter.Written)
	}
	if s.IsVariadic {
		parameters = append(parameters, kinds.Ellipsis)
	}
	return parameters
}

// Describe adds what the header says to the library's outline of a route, which may be nil.
func (h *Header) Describe(route outline.Route, exported *outline.Outline) *outline.Outline {
	if len(route) == 0 {
		return h.describeLibrary(exported)
	}
	if len(route) > 1 {
		return exported
	}
	if f := h.Functions[route[0]]; f != nil {
		return &outline.Outline{Symbol: f.Symbol(), File: f.File, Line: f.Line}
	}
	if c := h.Constants[route[0]]; c != nil {
		symbol := outline.Symbol{Name: c.Name, Kind: outline.Value, Doc: "= " + value.Repr(c.Value) + "\n\n" + c.Doc}
		return &outline.Outline{Symbol: symbol, File: c.File, Line: c.Line}
	}
	return exported
}

func (h *Header) describeLibrary(exported *outline.Outline) *outline.Outline {
	described := outline.Outline{Symbol: outline.Symbol{Name: h.Path, Kind: outline.Module}, Members: h.ownFunctions()}
	if exported != nil {
		described = *exported
		described.Members = slices.Clone(exported.Members)
	}
	for i, member := range described.Members {
		if f := h.Functions[member.Name]; f != nil {
			described.Members[i] = f.Symbol()
			described.Members[i].Doc, _, _ = strings.Cut(f.Doc, "\n\n")
		}
	}
	return &described
}

// ownFunctions lists the functions declared in the header's own file. If there are none, it lists those of the headers that
// it includes.
func (h *Header) ownFunctions() []outline.Symbol {
	var own, all []outline.Symbol
	for _, name := range slices.Sorted(maps.Keys(h.Functions)) {
		if strings.HasPrefix(name, "_") {
			continue
		}
		all = append(all, outline.Symbol{Name: name})
		if h.Functions[name].File == h.Path {
			own = append(own, outline.Symbol{Name: name})
		}
	}
	if own == nil {
		return all
	}
	return own
}
