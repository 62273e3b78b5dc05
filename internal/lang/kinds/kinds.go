// Package kinds is the one table of backends, header keys, kinds and fields.
// The checker, the language server, `zsdl explain`, the reference pages and the
// JSON Schema all read it, so a new kind is one row here and one planner in the
// runtime.
package kinds

import "slices"

// Kind is one way to check a library.
type Kind struct {
	Name string
	// On holds the families that can run it.
	On Family
	// Doc says when it passes, in one sentence.
	Doc string
	Record
	// Calls returns the paths from the library that an invariant reaches. It is
	// nil for a kind that does not ask the library.
	Calls func(Values) []string
	// Addition marks what the Theseus tools cannot run.
	Addition bool
	Example  Example

	aliased []*Field
}

// States reports whether the field of that name states the result. A nil kind has none.
func (k *Kind) States(name string) bool {
	return k != nil && k.Field(name) != nil && k.Field(name).Expected
}

// IsCheck reports whether some kind has a field of that name that says what must hold.
func IsCheck(name string) bool {
	return slices.Contains([]string{"eq", "raises", "assertions", "must_contain", "pattern", "expected_regex"}, name) ||
		slices.ContainsFunc(All, func(kind *Kind) bool { return kind.States(name) })
}

// Values are the fields of an invariant, as a row's behaviour reads them.
type Values interface {
	Given(name string) bool
	Text(name string) string
	// Steps returns the text of a key in each item of a list of mappings.
	Steps(name, key string) []string
}

// calls is Calls for a kind that always calls the same functions.
func calls(names ...string) func(Values) []string { return func(Values) []string { return names } }

// callsNamed is Calls for a kind whose fields name what it calls, beside some that are fixed.
func callsNamed(fields []string, fixed ...string) func(Values) []string {
	return func(v Values) []string {
		names := slices.Clone(fixed)
		for _, field := range fields {
			names = append(names, v.Text(field))
		}
		return names
	}
}

var callsFunction = callsNamed([]string{"function"})

// Example is an invariant that passes. It runs as a test.
type Example struct {
	// Backend is the header's backend, such as "ctypes(z)".
	Backend string
	// Header holds further top-level sections that the invariant needs.
	Header string
	// Fields are the invariant's lines after `kind`, unindented.
	Fields string
}

// Record is a mapping with known keys.
type Record struct {
	Fields []Field
	// OneOf holds groups of fields of which exactly one must be given.
	OneOf [][]string
}

// Field is one key of a record. Null in an optional field means "not given".
type Field struct {
	Name string
	// Alias is a second spelling with the same meaning.
	Alias    string
	Type     *Type
	Required bool
	// Expected marks a field that states the result.
	Expected bool
	// Addition marks what the Theseus tools cannot run.
	Addition bool
	// PageOnly is the spelling, if any, that the Theseus reference page shows
	// but its tools do not read.
	PageOnly string
	Doc      string
	// Example is a value as it would be written after the key.
	Example string
}

// Field returns the field that has name as either spelling, or nil.
func (r *Record) Field(name string) *Field {
	for i := range r.Fields {
		field := &r.Fields[i]
		if field.Name == name || field.Alias == name && name != "" {
			return field
		}
	}
	return nil
}

// Names returns every spelling of every field.
func (r *Record) Names() []string {
	var names []string
	for _, field := range r.Fields {
		names = append(names, field.Name)
		if field.Alias != "" {
			names = append(names, field.Alias)
		}
	}
	return names
}

// All lists the kinds in the order of the reference. Each has its own fields,
// then Timeout.
var All = completed(slices.Concat(stepsKinds, pythonKinds, hashKinds, cKinds, commandKinds, nodeKinds, outcomeKinds))

// Timeout is the field that every kind takes.
var Timeout = optional("timeout", seconds, "Seconds that the invariant may take; 10 by default.", "30")

// Lookup returns the kind of that name, or nil.
func Lookup(name string) *Kind {
	for _, kind := range slices.Backward(All) { // `outcome`, which has the longest tables, is last.
		if kind.Name == name {
			return kind
		}
	}
	return nil
}

// Alias returns the second spelling of one of the kind's fields, or "".
func (k *Kind) Alias(name string) string {
	for _, field := range k.aliased {
		if field.Name == name {
			return field.Alias
		}
	}
	return ""
}

func completed(all []*Kind) []*Kind {
	for _, kind := range all {
		kind.Fields = append(slices.Clip(kind.Fields), Timeout)
		for i := range kind.Fields {
			if kind.Fields[i].Alias != "" {
				kind.aliased = append(kind.aliased, &kind.Fields[i])
			}
		}
	}
	return all
}

func required(name string, t *Type, doc, example string) Field {
	return Field{Name: name, Type: t, Required: true, Doc: doc, Example: example}
}

func optional(name string, t *Type, doc, example string) Field {
	return Field{Name: name, Type: t, Doc: doc, Example: example}
}

// or adds the spelling of the Theseus reference page.
func (f Field) or(alias string) Field {
	f.Alias, f.PageOnly = alias, alias
	return f
}

// also adds a spelling that the Theseus tools read too.
func (f Field) also(alias string) Field {
	f.Alias = alias
	return f
}

func (f Field) pageOnly() Field {
	f.PageOnly = f.Name
	return f
}

func (f Field) expected() Field {
	f.Expected = true
	return f
}

func (f Field) added() Field {
	f.Addition = true
	return f
}

func fields(all ...Field) Record { return Record{Fields: all} }

func (r Record) with(more ...Field) Record {
	r.Fields = slices.Concat(r.Fields, more)
	return r
}

func (r Record) oneOf(names ...string) Record {
	r.OneOf = append(slices.Clip(r.OneOf), names)
	return r
}
