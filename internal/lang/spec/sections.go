package spec

import "github.com/zsdl-lang/zsdl/internal/lang/value"

// OracleVersionKey is the key of `provenance` that pins the version of the
// header's library whose answers the cases record.
const OracleVersionKey = "oracle_version"

// Function is one entry of `functions`.
type Function struct {
	Name string
	// Parameters are the declarations, in order. Each has a `name`.
	Parameters []*value.Map
	// Returns is the declared type of the result, if that is a name.
	Returns string
	// Prototype is set only for a C function.
	Prototype Prototype
}

// SetDocument gives a spec its sections, and reads the functions and constants in them.
func SetDocument(s *Spec, document *value.Map) {
	s.Document, s.functions, s.constants = document, nil, value.NewMap()
	for name, entry := range document.Map("functions").All() {
		record, _ := entry.(*value.Map)
		s.functions = append(s.functions,
			&Function{Name: name, Parameters: named(record.List("parameters")), Returns: record.Text("return_type"),
				Prototype: ReadPrototype(record.List("arg_types"), record.Text("restype"))})
	}
	for _, group := range document.Map("constants").All() {
		entries, _ := group.(value.List)
		for _, constant := range named(entries) {
			name := constant.Text("name")
			if !s.constants.Has(name) {
				s.constants.Set(name, constant)
			}
		}
	}
}

func named(entries value.List) (records []*value.Map) {
	for _, entry := range entries {
		if record, _ := entry.(*value.Map); record.Text("name") != "" {
			records = append(records, record)
		}
	}
	return records
}

// Functions returns the declared functions, in order.
func Functions(s *Spec) []*Function { return s.functions }

// FunctionOf returns a function's declaration, which is empty if the spec has none.
func FunctionOf(s *Spec, name string) Function {
	for _, function := range s.functions {
		if function.Name == name {
			return *function
		}
	}
	return Function{Name: name}
}

// Parameters returns the declared parameters of a function, in order. Each has a `name`.
func (s *Spec) Parameters(function string) []*value.Map { return FunctionOf(s, function).Parameters }

// Constant returns the value of one of the spec's constants, as it is compiled.
func (s *Spec) Constant(name string) (value.Value, bool) {
	return s.constants.Map(name).Lookup("value")
}

// ConstantNames returns the names of the spec's constants, in order.
func (s *Spec) ConstantNames() (names []string) {
	for name := range s.constants.All() {
		names = append(names, name)
	}
	return names
}

// OracleVersion returns the pinned version, or "".
func (s *Spec) OracleVersion() string {
	if v := s.Document.Map("provenance").Get(OracleVersionKey); v != nil {
		return value.Str(v)
	}
	return ""
}

// Standard returns the version of the standard that an implementation follows, or "" if it declares none.
func (s *Spec) Standard(label string) string {
	library, _ := LibraryOf(s, label)
	return library.Standard
}

// CallsFromKey is the key of `provenance` that lists the commands that `--from` has recorded.
const CallsFromKey = "calls_from"

// CallsFrom returns the commands listed under CallsFromKey.
func (s *Spec) CallsFrom() []string {
	return value.Strings(s.Document.Map("provenance").List(CallsFromKey))
}
