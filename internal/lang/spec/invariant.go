package spec

import (
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Invariant is one check, whether it was a block, a row or a corpus line.
//
// Unless it has Problems, its fields have the types that its kind declares, so
// the accessors need no error results. They take a field's Name from the kinds
// table and find it under either spelling.
type Invariant struct {
	ID string
	// Kind is nil if KindName names none.
	Kind        *kinds.Kind
	KindName    string
	Description string
	Category    string
	RFC         string
	SkipIf      string
	// Fields are the kind's own, and any unknown ones, in the order written.
	Fields []Field
	// Script is set only for the kind `steps`.
	Script *Steps
	// Unanswered names the field that should state the result, if that is all that the invariant lacks.
	Unanswered string
	Origin     Origin
	// Problems are the errors that keep this invariant from running.
	Problems []source.Diagnostic
	// Placeholder marks a stand-in for a block that could not be expanded, so
	// that a run counts it as an error. It is never compiled.
	Placeholder bool
}

// Field is one entry of an invariant's compiled `spec`.
type Field struct {
	// Name is the spelling used.
	Name  string
	Plain value.Plain
	// Node is where the value is written; for a part of `call:`, the whole call.
	Node *grammar.Node
	// Shared marks a field that a table gives to all its rows. Its node is in
	// the spec's file; any other is in Origin.File.
	Shared bool
}

// Origin is where an invariant is written.
type Origin struct {
	// File is the spec's file, or for a row from `rows_from`, the corpus.
	File *source.File
	// Span is the whole block, row or line, and Head the id in it.
	Span, Head source.Span
	// Block is the `invariant` or `table` block; nil in a compiled spec.
	Block *grammar.Block
	// TheseusID is the unqualified id of a row as the Theseus tools spell it
	// (`True` for `yes`), where that differs.
	TheseusID string
}

// Field returns the field of that name under either spelling, or nil.
func (inv *Invariant) Field(name string) *Field {
	field := inv.spelt(name)
	if field != nil || inv.Kind == nil {
		return field
	}
	alias := inv.Kind.Alias(name)
	if alias != "" {
		return inv.spelt(alias)
	}
	return nil
}

func (inv *Invariant) spelt(name string) *Field {
	for i := range inv.Fields {
		if inv.Fields[i].Name == name {
			return &inv.Fields[i]
		}
	}
	return nil
}

// Has reports whether the field is written, even as null. For most optional fields null means absent, so use Given
// instead.
func (inv *Invariant) Has(name string) bool { return inv.Field(name) != nil }

// Plain returns the field as it is written, or null.
func (inv *Invariant) Plain(name string) value.Plain {
	if field := inv.Field(name); field != nil {
		return field.Plain
	}
	return value.Plain{}
}

// Get returns the field's decoded value, or nil. Decoding cannot fail, because the checker has already tried it.
func (inv *Invariant) Get(name string) value.Value {
	plain, decode := inv.Plain(name), value.Plain.Decode
	switch plain.JSON.(type) {
	case nil, bool, int64, string:
		return plain.JSON
	}
	if inv.Kind != nil && inv.Kind.On == kinds.Node {
		decode = value.Plain.DecodeData
	}
	v, _ := decode(plain)
	return v
}

// Given reports whether the field is written and is not null.
func (inv *Invariant) Given(name string) bool { return inv.Plain(name).JSON != nil }

// Text returns a field as a string, or "" if it is absent. An integer is formatted in decimal.
func (inv *Invariant) Text(name string) string {
	if v := inv.Get(name); v != nil {
		return value.Str(v)
	}
	return ""
}

// Bool reports whether the field is true.
func (inv *Invariant) Bool(name string) bool { return inv.Get(name) == true }

// Int returns an integer field, or fallback.
func (inv *Invariant) Int(name string, fallback int64) int64 {
	if n, ok := inv.Get(name).(int64); ok {
		return n
	}
	return fallback
}

// Number returns a numeric field such as `tolerance`, or 0.
func (inv *Invariant) Number(name string) float64 {
	v := inv.Get(name)
	if v != nil {
		v, _ = value.Coerce("float", v)
	}
	number, _ := v.(float64)
	return number
}

// List returns a list field, or nil.
func (inv *Invariant) List(name string) value.List {
	list, _ := value.Items(inv.Get(name))
	return list
}

// Map returns a mapping field, or nil.
func (inv *Invariant) Map(name string) *value.Map {
	m, _ := inv.Get(name).(*value.Map)
	return m
}

// Steps returns the text of a key in each item of a list of mappings.
func (inv *Invariant) Steps(name, key string) (texts []string) {
	for _, item := range inv.List(name) {
		step, _ := item.(*value.Map)
		texts = append(texts, step.Text(key))
	}
	return texts
}

// Base64 returns a base64 field's bytes.
func (inv *Invariant) Base64(name string) []byte {
	data, _ := value.DecodeBase64(inv.Text(name))
	return data
}

// Timeout returns the invariant's own time-out, or fallback.
func (inv *Invariant) Timeout(fallback time.Duration) time.Duration {
	const longest = 365 * 24 * time.Hour
	if !inv.Given("timeout") {
		return fallback
	}
	return time.Duration(min(inv.Number("timeout"), longest.Seconds()) * float64(time.Second))
}

// OtherIDs returns the other ids that `--id` and baselines accept for the invariant: with and without the spec's name
// in front, and as the Theseus tools spell a row's id. Another invariant's exact ID takes precedence over these.
func (s *Spec) OtherIDs(inv *Invariant) []string {
	block := inv.Origin.Block
	if block != nil && block.Kind != grammar.TableBlock {
		return nil
	}
	qualifier := s.Name + "."
	ids := []string{qualifier + inv.ID, strings.TrimPrefix(inv.ID, qualifier)}
	other := inv.Origin.TheseusID
	if other != "" {
		ids = append(ids, other, qualifier+other)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == inv.ID })
}
