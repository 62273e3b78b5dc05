package main

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// object makes a JSON object of keys and values in turn.
func object(members ...value.Value) *value.Map {
	m := value.NewMap()
	for i := 0; i < len(members); i += 2 {
		m.Set(members[i].(string), members[i+1])
	}
	return m
}

func list[T any](items ...T) (all value.List) {
	for _, item := range items {
		all = append(all, item)
	}
	return all
}

func typed(name, description string) *value.Map {
	return object("description", description, "type", name)
}

func recordOf(description string, required value.List, properties ...value.Value) *value.Map {
	return object("description", description, "type", "object", "required", required, "properties", object(properties...))
}

func reference(name string) *value.Map { return object("$ref", "#/$defs/"+name) }

// schemaFile accepts what the checker accepts, unknown fields included. It
// checks shapes, and not the text inside fields or how fields relate.
func schemaFile() string {
	header := func(name string) *value.Map { return fieldSchema(kinds.Header.Field(name)) }
	section := func(name string) *value.Map { return typed("object", kinds.Sections.Field(name).Doc) }
	schema := object("$schema", "https://json-schema.org/draft/2020-12/schema", "title", "A compiled ZSDL spec",
		"$comment", "Generated from internal/lang/kinds by `make generate`. Edit that, not this.")
	document := recordOf("What `zsdlc compile` writes.", list("schema_version", "identity", "provenance", "library", "invariants"),
		"schema_version", object("enum", list("0.1", "0.2")),
		"identity", recordOf("What the spec is about.", list("canonical_name", "spec_for_versions"),
			"canonical_name", header("spec"), "spec_for_versions", header("version"), "api_header",
			header("api_header"), "public_docs_url", header("docs"),
			"rfc_references", object("description", kinds.Header.Field("rfcs").Doc, "type", "array", "items", object("type", "object"))),
		"provenance", typed("object", kinds.Header.Field("provenance").Doc),
		"library", librarySchema(header),
		"constants", section("constants"), "types", section("types"), "wire_formats", section("wire_formats"),
		"functions", typed("object", "The public functions, with `parameters`, `return_type`, `preconditions` and `postconditions`."),
		"invariants", object("type", "array", "items", reference("invariant")),
		"error_model", typed("object", "How the library reports errors."),
		"backend_lang", typed("string", "The name of a clean-room backend."),
		"cleanroom_path", typed("string", "The folder of a clean-room implementation, from the project root."),
		"blocks", header("blocks"))
	for key, v := range document.All() {
		schema.Set(key, v)
	}
	definitions := object("invariant", invariantSchema())
	for _, kind := range kinds.All {
		definitions.Set(kind.Name, described(kind.Doc, recordSchema(&kind.Record)))
	}
	schema.Set("$defs", definitions)
	return string(value.AppendJSON(nil, schema, jsonout.Indented)) + "\n"
}

func librarySchema(header func(name string) *value.Map) *value.Map {
	var backends value.List
	for _, backend := range kinds.Backends {
		backends = append(backends, backend.Name)
	}
	properties := object(
		"backend", object("description", "It is left out for a C library, and is `cli` for a Node package.", "enum", backends),
		"module_name", typed("string", "The Python module, the Node package or the model's file."),
		"command", typed("string", "The command; `node` for a Node package."),
		"soname_patterns", object("description", "The names of a C library.", "type", "array", "items", object("type", "string")))
	for _, name := range []string{"esm", "version_function", "min_version_prefix", "version_args", "implementations", "covers"} {
		properties.Set(name, header(name))
	}
	return object("description", kinds.Header.Field("backend").Doc, "type", "object", "properties", properties)
}

func invariantSchema() *value.Map {
	common := func(name string) *value.Map { return fieldSchema(kinds.Common.Field(name)) }
	var names, cases value.List
	for _, kind := range kinds.All {
		names = append(names, kind.Name)
		cases = append(cases, object(
			"if", object("properties", object("kind", object("const", kind.Name))),
			"then", object("properties", object("spec", reference(kind.Name)))))
	}
	schema := recordOf("One check.", list("id", "kind", "spec"),
		"id", typed("string", "Its name, which is unique in the spec."),
		"kind", described(kinds.Common.Field("kind").Doc, object("enum", names)),
		"description", common("description"), "category", common("category"), "rfc_reference", common("rfc"), "skip_if", common("skip_if"),
		"spec", typed("object", "The kind's fields, under the names they were written with."))
	schema.Set("allOf", cases)
	return schema
}

func described(description string, schema *value.Map) *value.Map {
	all := object("description", description)
	for key, v := range schema.All() {
		all.Set(key, v)
	}
	return all
}

func recordSchema(record *kinds.Record) *value.Map {
	properties := value.NewMap()
	var required, rules value.List
	for i := range record.Fields {
		field := &record.Fields[i]
		for _, name := range spellings(field) {
			properties.Set(name, fieldSchema(field))
		}
		if field.Required && field.Alias == "" {
			required = append(required, field.Name)
		} else if field.Required {
			rules = append(rules, exactlyOne(record, []string{field.Name}))
		}
	}
	for _, group := range record.OneOf {
		rules = append(rules, exactlyOne(record, group))
	}
	schema := object("type", "object", "properties", properties)
	if required != nil {
		schema.Set("required", required)
	}
	if rules != nil {
		schema.Set("allOf", rules)
	}
	return schema
}

func spellings(field *kinds.Field) []string {
	return slices.DeleteFunc([]string{field.Name, field.Alias}, func(name string) bool { return name == "" })
}

// exactlyOne wants one of the fields, under either spelling. Null means "not
// given", unless the field takes any value and no other is given.
func exactlyOne(record *kinds.Record, group []string) *value.Map {
	var given, nullable value.List
	for _, member := range group {
		field := record.Field(member)
		for _, name := range spellings(field) {
			given = append(given, object("required", list(name), "properties", object(name, object("not", object("type", "null")))))
		}
		if typeSchema(field.Type).Len() == 0 {
			nullable = append(nullable, object("required", list(member)))
		}
	}
	if nullable != nil {
		given = append(given, object("anyOf", nullable, "not", object("anyOf", slices.Clone(given))))
	}
	return object("oneOf", given)
}

func fieldSchema(field *kinds.Field) *value.Map {
	schema := typeSchema(field.Type)
	if !field.Required || field.Alias != "" {
		schema = orNull(schema)
	}
	return described(field.Doc, schema)
}

func orNull(schema *value.Map) *value.Map {
	name := schema.Text("type")
	if name != "" {
		schema.Set("type", list(name))
	}
	for key, null := range map[string]value.Value{"type": "null", "enum": nil, "anyOf": object("type", "null")} {
		if schema.Has(key) {
			schema.Set(key, append(schema.List(key), null))
		}
	}
	return schema
}

func typeSchema(t *kinds.Type) *value.Map {
	switch t.Form {
	case kinds.Any, kinds.PythonValue, kinds.Data, kinds.CArgument:
		return object()
	case kinds.Bool:
		return object("type", "boolean")
	case kinds.Int:
		if t.Max != 0 {
			return object("type", "integer", "minimum", t.Min, "maximum", t.Max)
		}
		return object("type", "integer")
	case kinds.Number: // YAML 1.1 reads 1e-9 as text.
		return object("type", list("number", "string"))
	case kinds.Word:
		return object("type", list("string", "integer"))
	case kinds.List:
		return object("type", "array", "items", typeSchema(t.Elem))
	case kinds.Map:
		return object("type", "object", "additionalProperties", orNull(typeSchema(t.Elem)))
	case kinds.Struct:
		return recordSchema(t.Record)
	case kinds.Union:
		var options value.List
		for _, option := range t.Options {
			options = append(options, typeSchema(option))
		}
		return object("anyOf", options)
	case kinds.Choice:
		if t == kinds.ArgumentType { // An unquoted `null` is that token.
			return orNull(object("enum", list(t.Choices...)))
		}
		return object("enum", list(t.Choices...))
	}
	return object("type", "string")
}
