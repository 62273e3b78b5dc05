package usage

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// The doc sections are free-form to the kinds table, since real specs put anything in them.
// These types give the keys that zsdl reads there.
var (
	anything = &kinds.Type{Form: kinds.Any}
	number   = &kinds.Type{Form: kinds.Number}
	text     = &kinds.Type{Form: kinds.Text}
	boolean  = &kinds.Type{Form: kinds.Bool}

	// TypeName is a parameter type written as a word, which may also be a name under `types`.
	TypeName      = &kinds.Type{Form: kinds.Choice, Choices: types.Names}
	parameterType = either(TypeName, record())

	description = field("description", text, "What it is, which the editor shows wherever it is used.")
	prototype   = []kinds.Field{*kinds.Binding.Field("arg_types"), *kinds.Binding.Field("restype")}

	function = record(append([]kinds.Field{
		description,
		field("params", mapOf(parameterType), "The parameters in order, each with its type."),
		field("returns", TypeName, "The type of the result."),
		field("requires", text, "A condition on the parameters. A search asks about no input outside it."),
		field("pre", listOf(text), "What must hold before a call, as documentation."),
		field("post", listOf(text), "What holds after a call, as documentation."),
		kinds.OracleBinding,
	}, prototype...)...)
	constant   = record(field("name", text, "The constant's name, in a list of them."), field("value", anything, "Its value."), description)
	errorModel = either(text, record(
		field("semantics", text, "How a call reports an error."),
		field("stderr", text, "Where the message of an error goes."),
		field("stickiness", text, "Whether an error outlasts the call that made it."),
		field("codes", mapOf(record(field("meaning", text, "What the code means."), description)), "The error codes, by name or number."),
	))
	// placeholder is an item of a binding's `args`.
	placeholder = record(field("arg", number, "Stands for the case's Nth argument, counted from 0."))
)

func init() {
	parameterType.Options[1].Record.Fields = []kinds.Field{
		field("type", parameterType, "The type: a built-in one, or a name under `types`."),
		description,
		field("min", number, "The least number."), field("max", number, "The greatest number."),
		field("min_len", number, "The least length."), field("max_len", number, "The greatest length."),
		field("alphabet", text, "The characters that text is made of."),
		field("pattern", text, "A regular expression that text matches."),
		field("enum", listOf(anything), "The values to choose from."),
		field("one_of", listOf(parameterType), "The types to choose from."),
		field("items", either(TypeName, parameterType.Options[1], listOf(parameterType)), "The type of a list's items, or of each of a tuple's."),
		field("unique", boolean, "A list's items all differ."),
		field("fields", mapOf(parameterType), "The type of each field of a record."),
		field("optional", boolean, "A record may lack this field."),
		field("keys", parameterType, "The type of a map's keys."), field("values", parameterType, "The type of a map's values."),
		field("max_depth", number, "How deeply a recursive type nests."),
	}
}

func field(name string, t *kinds.Type, doc string) kinds.Field {
	return kinds.Field{Name: name, Type: t, Doc: doc}
}

func record(fields ...kinds.Field) *kinds.Type {
	return &kinds.Type{Form: kinds.Struct, Record: &kinds.Record{Fields: fields}}
}

func either(options ...*kinds.Type) *kinds.Type {
	return &kinds.Type{Form: kinds.Union, Options: options}
}
func mapOf(elem *kinds.Type) *kinds.Type  { return &kinds.Type{Form: kinds.Map, Elem: elem} }
func listOf(elem *kinds.Type) *kinds.Type { return &kinds.Type{Form: kinds.List, Elem: elem} }

// At is root.At, with the types of the doc sections filled in.
func At(root *site.Site, offset int) *site.Site {
	found := root.At(offset)
	for depth := 1; depth <= len(ancestry(found)); depth++ {
		ancestor := ancestry(found)[depth-1]
		if t := finerType(ancestor); t != nil {
			finer := *ancestor
			finer.Type, finer.Records = t, nil
			if finer.Accepts(kinds.Struct) != nil {
				finer.Records = []*kinds.Record{finer.Accepts(kinds.Struct).Record}
			}
			found = finer.At(offset)
		}
	}
	return found
}

func ancestry(s *site.Site) (sites []*site.Site) {
	for ; s.Parent != nil; s = s.Parent {
		sites = append(sites, s)
	}
	slices.Reverse(sites)
	return sites
}

func finerType(s *site.Site) *kinds.Type {
	switch {
	case s.IsKey():
	case s.Parent.Role == site.ConstantGroup:
		return constant
	case s.Field == kinds.Sections.Field("functions"):
		return mapOf(function)
	case s.Field == kinds.Sections.Field("types"):
		layouts := record(append(slices.Clone(parameterType.Options[1].Record.Fields),
			field("struct", mapOf(kinds.ResultType), "The C type of each field of a struct, in order."),
			field("callback", record(prototype...), "The prototype of a C callback."))...)
		return mapOf(either(TypeName, layouts))
	case s.Field == kinds.Sections.Field("error_model"):
		return errorModel
	case s.Field == kinds.Binding.Field("args"):
		return listOf(placeholder)
	case s.Field != nil && s.Field.Name == "for_all":
		return mapOf(parameterType)
	}
	return nil
}

// Path returns the keys that lead to a site.
func Path(s *site.Site) (keys []string) {
	for _, ancestor := range ancestry(s) {
		keys = append(keys, site.Text(ancestor.Key))
	}
	return keys
}
