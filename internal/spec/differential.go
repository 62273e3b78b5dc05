package spec

import "github.com/zsdl-lang/zsdl/internal/value"

// OracleVersionKey is the key of `provenance` that pins the version of the
// header's library whose answers the cases record.
const OracleVersionKey = "oracle_version"

// OracleVersion returns the pinned version, or "".
func (s *Spec) OracleVersion() string {
	if v := s.Document.Map("provenance").Get(OracleVersionKey); v != nil {
		return value.Str(v)
	}
	return ""
}

// Standard returns the version of the standard that an implementation follows,
// or "" if it declares none.
func (s *Spec) Standard(label string) string {
	return s.Document.Map("library").Map("implementations").Map(label).Text("standard")
}

// Parameters returns the declared parameters of a function, in order. Each has
// a `name`.
func (s *Spec) Parameters(function string) []*value.Map {
	var parameters []*value.Map
	for _, item := range s.Document.Map("functions").Map(function).List("parameters") {
		if parameter, _ := item.(*value.Map); parameter.Text("name") != "" {
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}
