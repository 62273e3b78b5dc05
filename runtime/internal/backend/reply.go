package backend

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/suggest"
	"github.com/zsdl-lang/zsdl/internal/value"
)

// The Python and Node workers reply with mappings that share these keys:
//
//	message, trace   what went wrong, and where
//	unknown, known   a name that is not there, and those that are
//	value, opaque    the result: as data, or else described
//	passed, warning  a verdict, and a remark on it
//	expected, about  what a kind worked out as the right result, and of what
//	inexact          a spec that stated the result would still fail
//	rejected         the function raised
//	unbound          the function could not be called
//	symbols          a list of [name, kind, signature, doc]

// Explain returns a reply's message, with a likely name for an unknown one.
func Explain(said *value.Map) string {
	known := make([]string, len(said.List("known")))
	for i, name := range said.List("known") {
		known[i] = value.Str(name)
	}
	message := Shorten(said.Text("message"), 400)
	if likely, ok := suggest.Closest(said.Text("unknown"), known); ok {
		message += fmt.Sprintf("; did you mean %q?", likely)
	}
	return message
}

func resultOf(said *value.Map) (result value.Value, opaque, present bool) {
	if text, opaque := said.Lookup("opaque"); opaque {
		return text, true, true
	}
	result, present = said.Lookup("value")
	return result, false, present
}

// VerdictOf reads the reply to an invariant, whose field, if any, states the result.
func VerdictOf(said *value.Map, inv *spec.Invariant, field string, evidence *Evidence) Verdict {
	verdict := Verdict{Passed: said.Bool("passed"), Message: Explain(said), Evidence: evidence}
	actual, opaque, returned := resultOf(said)
	if !returned {
		return verdict
	}
	actual = value.Encode(actual)
	shown := Brief(said.Text("opaque"))
	if !opaque {
		shown = Brief(value.Source(actual))
	}
	if verdict.Message != "" {
		verdict.Message += " " + shown
		return verdict
	}
	evidence.Mismatch = &Mismatch{Expected: value.Encode(said.Get("expected")), Actual: actual}
	if field != "" {
		evidence.Mismatch.Expected = inv.Get(field)
	}
	if !opaque && !said.Bool("inexact") {
		evidence.Mismatch.Field = field
	}
	verdict.Message = "expected " + Brief(value.Source(evidence.Mismatch.Expected)) + ", got " + shown
	if about := said.Text("about"); about != "" {
		verdict.Message = about + ": " + verdict.Message
	}
	return verdict
}

// AnswerOf reads the reply to a Call.
func AnswerOf(said *value.Map) Answer {
	if result, opaque, present := resultOf(said); present {
		return Answer{Value: result, Opaque: opaque}
	}
	answer := Answer{Ending: Crashed, Message: Explain(said)}
	switch {
	case said.Bool("unbound"):
		answer.Ending = Unbound
	case said.Bool("rejected"):
		answer.Ending = Rejected
	}
	return answer
}

// SymbolsOf reads a reply's symbols.
func SymbolsOf(rows value.List) []Symbol {
	var symbols []Symbol
	for _, row := range rows {
		if cells, _ := value.Items(row); len(cells) == 4 {
			symbols = append(symbols, Symbol{Name: value.Str(cells[0]), Kind: value.Str(cells[1]), Signature: value.Str(cells[2]), Doc: value.Str(cells[3])})
		}
	}
	return symbols
}
