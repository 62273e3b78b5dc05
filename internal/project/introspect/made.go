package introspect

import (
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// Made is a value that the steps make themselves, so that no library is asked about it.
type Made struct {
	outline.Outline
	// then returns the value one step further.
	then func(step string) Ref
}

func (f *finder) made(described outline.Outline, then func(step string) Ref) Ref {
	return Ref{Library: f.root.Library, Route: outline.Route{"@made", described.Name}, Made: &Made{described, then}}
}

// object returns a value whose attributes have the named types.
func (f *finder) object(name string, attributes map[string]string, certainty outline.Certainty) Ref {
	described := outline.Outline{Symbol: outline.Symbol{Name: name, Kind: outline.Value}, Certainty: certainty}
	for _, attribute := range slices.Sorted(maps.Keys(attributes)) {
		described.Members = append(described.Members, outline.Symbol{Name: attribute, Kind: outline.Property, Returns: attributes[attribute]})
	}
	return f.made(described, func(step string) Ref { return f.ofType(attributes[step]) })
}

var hostClasses = map[kinds.Family]map[string]string{
	kinds.Python: {"str": "str", "bytes": "bytes", "list": "list"},
	kinds.Node:   {"str": "String", "list": "Array", "regex": "RegExp"},
}

// ofType returns a value of a parameter type, or of a struct under `types`.
func (f *finder) ofType(name string) Ref {
	if f.root.Backend == nil {
		return Ref{}
	}
	name, _, _ = strings.Cut(name, "[")
	classes, isHosted := hostClasses[f.root.Backend.Driver]
	fields := f.Header.Get("types").Get(name).Get("struct")
	switch {
	case classes[name] != "":
		return f.root.Then(outline.Host, classes[name], outline.Result)
	case isHosted:
	case name == "str" || name == "bytes" || name == "c_char_p" || name == "list":
		described := outline.Outline{Symbol: outline.Symbol{Name: name, Kind: outline.Value}}
		for _, method := range eval.Methods(strings.Replace(name, "c_char_p", "bytes", 1)) {
			described.Members = append(described.Members, outline.Symbol{Name: method, Kind: outline.Function})
		}
		return f.made(described, func(string) Ref { return Ref{} })
	case fields.pairs() != nil:
		attributes := map[string]string{}
		for _, pair := range fields.pairs() {
			attributes[pair.Key.Text] = fields.at(pair.Value).text()
		}
		return f.object(name, attributes, outline.Closed)
	}
	return Ref{}
}

// helper returns what a helper's name stands for.
func (f *finder) helper(helper *kinds.Helper) Ref {
	name := helper.Name
	switch name {
	case "lib":
		return f.root
	case "builtins", "globalThis":
		return f.root.Then(outline.Host)
	}
	if helper.GivesWay {
		return Ref{} // The library may have the name.
	}
	described := outline.Outline{Symbol: outline.Symbol{Name: name, Kind: outline.Function, Doc: helper.Doc}, Keywords: helper.Keywords}
	return f.made(described, func(step string) Ref {
		switch {
		case step != outline.Result:
			return Ref{}
		case helper.Attributes == nil:
			return f.ofType(helper.Returns)
		case f.runsOn(kinds.Python) || f.runsOn(kinds.Node):
			return f.object(name, helper.Attributes, outline.Open) // It has those of any object too.
		}
		return f.object(name, helper.Attributes, outline.Closed)
	})
}
