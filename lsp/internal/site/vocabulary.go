package site

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Tags lists the language's own tags.
var Tags = []struct{ Name, Doc string }{
	{"!b64", "Bytes, written in base64."},
	{"!hex", "Bytes, written in hex."},
	{"!ascii", "Bytes, written as text."},
	{"!tuple", "A Python tuple, written as a list."},
}

// Spelling returns a value as it would be written, with no quotes around a name
// that needs none.
func Spelling(v value.Value) string {
	needsQuotes := func(r rune) bool { return !InIdentifier(r) && !strings.ContainsRune("./-", r) }
	if name, isText := v.(string); isText && scalar.IsText(name) && name[0] != '-' && !strings.ContainsFunc(name, needsQuotes) {
		return name
	}
	return value.Source(v)
}

// IsCType reports whether a type is a choice of C types.
func IsCType(t *kinds.Type) bool { return t != nil && slices.Contains(t.Choices, "c_int") }

// Constant returns the value and the description of the constant that a
// ConstantDefinition names. The value is nil if none is written.
func (s *Site) Constant() (constant *grammar.Node, description string) {
	entry := s.Parent.Node
	if s.IsKey() {
		entry = Lookup(entry, s.Node.Text)
	}
	if entry == nil || entry.Kind != grammar.MappingNode {
		return entry, ""
	}
	return Lookup(entry, "value"), Text(Lookup(entry, "description"))
}

// InIdentifier reports whether r may be part of a name in Python, JavaScript or C.
func InIdentifier(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
