package native

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
)

// describe writes an invariant's own calls as C, or returns "" for a kind whose
// calls are fixed. It needs no worker, so it can explain a crash.
func describe(inv *spec.Invariant) string {
	if inv.Has("args") || inv.KindName == "call_eq" {
		return describeCall(inv.Text("function"), inv.List("args"), inv.List("arg_types"))
	}
	var statements []string
	for _, item := range inv.List("chain") {
		step, _ := item.(*value.Map)
		statement := describeCall(step.Text("function"), step.List("args"), step.List("arg_types"))
		if name := step.Text("capture"); name != "" {
			statement = name + " = " + statement
		}
		statements = append(statements, statement)
	}
	return strings.Join(statements, "; ")
}

func describeCall(function string, args, types []value.Value) string {
	shown := make([]string, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok && i < len(types) && types[i] == "bytes_b64" {
			arg = value.Typed("bytes_b64", text)
		}
		if rich, err := value.Decode(arg); err == nil {
			arg = rich
		}
		if reference, ok := arg.(*value.Map); ok {
			shown[i] = describeReference(reference)
		} else {
			shown[i] = show(arg)
		}
	}
	return function + "(" + strings.Join(shown, ", ") + ")"
}

func describeReference(reference *value.Map) string {
	name := reference.Text("as")
	switch {
	case reference.Get("capture") != nil:
		return reference.Text("capture")
	case reference.Get("address_of") != nil:
		return "&" + reference.Text("address_of")
	case reference.Get("sandbox_path") != nil:
		return show("SANDBOX/" + reference.Text("sandbox_path"))
	case reference.Get("out") != nil && name != "":
		return "&" + name
	case reference.Get("out") != nil:
		return "&(" + reference.Text("out") + ")"
	case name != "":
		return name
	}
	return fmt.Sprintf("char[%d]", reference.Int("buffer", reference.Int("errbuf", 0)))
}
