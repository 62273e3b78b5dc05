package kinds

import "strings"

// Form is the shape that a field's value must have.
type Form uint8

// The forms. Those from Base64 on are text with a syntax of its own.
const (
	// Any is free-form and never interpreted.
	Any Form = iota
	// PythonValue is a value in which {type, value} mappings are typed values.
	PythonValue
	// Data is a value in which only tags, .nan and .inf have a meaning.
	Data
	Bool
	// Int lies between Min and Max, unless both are zero.
	Int
	// Number is zero or more; `1e-9` counts, though YAML 1.1 reads it as text.
	Number
	// List holds Elem values.
	List
	// Map has free keys and Elem values.
	Map
	// Struct is a mapping described by Record.
	Struct
	// Union is the first of Options whose shape fits.
	Union
	// CArgument is checked against its entry in `arg_types`.
	CArgument
	Text
	// Word is text or an integer, as in a command's arguments.
	Word
	// Choice is one of Choices.
	Choice
	Base64
	Hex
	Regex
	AccessPath
	Call
	SkipIf
	PythonCheck
	VersionRange
	SandboxPath
	// Constant names an entry of the spec's `constants`.
	Constant
	// Steps are statements, one a line.
	Steps
)

// Type describes the values of a field.
type Type struct {
	Form     Form
	Elem     *Type
	Record   *Record
	Options  []*Type
	Choices  []string
	Min, Max int64
	// NotEmpty marks what is searched for or looped over, and so checks nothing
	// when it is empty.
	NotEmpty bool
}

// MaxBuffer bounds every buffer and repeated input that a spec can ask for.
const MaxBuffer = 256 << 20

var (
	anything    = &Type{Form: Any}
	pythonValue = &Type{Form: PythonValue}
	data        = &Type{Form: Data}
	boolean     = &Type{Form: Bool}
	integer     = &Type{Form: Int}
	size        = &Type{Form: Int, Max: MaxBuffer}
	number      = &Type{Form: Number}
	seconds     = &Type{Form: Number, Min: 1}
	text        = &Type{Form: Text}
	word        = &Type{Form: Word}
	base64      = &Type{Form: Base64}
	accessPath  = &Type{Form: AccessPath}
	constant    = &Type{Form: Constant}
)

func listOf(elem *Type) *Type        { return &Type{Form: List, Elem: elem} }
func mapOf(elem *Type) *Type         { return &Type{Form: Map, Elem: elem} }
func structOf(record Record) *Type   { return &Type{Form: Struct, Record: &record} }
func either(options ...*Type) *Type  { return &Type{Form: Union, Options: options} }
func choice(choices ...string) *Type { return &Type{Form: Choice, Choices: choices} }

func notEmpty(t *Type) *Type {
	marked := *t
	marked.NotEmpty = true
	return &marked
}

var formNames = [...]string{
	Any: "any value", PythonValue: "a value", Data: "a value", Bool: "true or false", Int: "an integer",
	Number: "a number", List: "a list", Map: "a mapping", Struct: "a mapping", CArgument: "a C argument",
	Text: "text", Word: "text", Base64: "base64 text", Hex: "hex text", Regex: "a regular expression",
	AccessPath: "an access path", Call: "a Python call", SkipIf: "a condition", PythonCheck: "a condition",
	VersionRange: "a version range", SandboxPath: "a relative path", Constant: "the name of a constant",
	Steps: "steps, as text",
}

// String describes the type in a spec author's words.
func (t *Type) String() string {
	switch t.Form {
	case Choice:
		return "one of " + strings.Join(t.Choices, ", ")
	case Union:
		names := make([]string, len(t.Options))
		for i, option := range t.Options {
			names[i] = option.String()
		}
		return strings.Join(names, " or ")
	case List:
		if t.Elem.Form == Text || t.Elem.Form == Word || t.Elem.Form == Base64 {
			return "a list of " + t.Elem.String()
		}
	}
	return formNames[t.Form]
}

// VariableType is the type of a field that steps read as a variable.
func VariableType(driver Family) *Type {
	if driver == Node {
		return data
	}
	return pythonValue
}
