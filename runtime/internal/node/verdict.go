package node

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/worker"
)

// read returns what the worker said, or a message that says why it did not.
func read(reply worker.Reply) *value.Map {
	if reply.Crash != nil {
		return object("message", reply.Crash.Message)
	}
	v, _ := value.ParseJSON(string(reply.Payload))
	said, ok := v.(*value.Map)
	if !ok {
		return object("message", "the target's process sent a garbled reply")
	}
	if text := said.Text("json"); text != "" {
		if result, err := value.ParseJSON(text); err == nil {
			said.Set("value", untag(result))
		} else {
			said.Set("opaque", backend.Brief(text)) // It is nested too deeply for a spec.
		}
	}
	return said
}

func (s *session) verdict(inv *spec.Invariant, reply worker.Reply) backend.Verdict {
	if string(reply.Payload) == `{"passed":true}` {
		return backend.Verdict{Passed: true, Duration: reply.Duration}
	}
	said := read(reply)
	call := showSteps(s.loading(cmp.Or(inv.Text("module"), s.target.Library.Name)), s.plan(inv).steps, inv.Bool("await"))
	verdict := backend.VerdictOf(said, inv, "expected", reply.Explained(call, said))
	verdict.Duration = reply.Duration
	return verdict
}

func (s *session) loading(module string) string {
	if s.target.Library.ESM {
		return "(await import(" + value.JSON(module) + "))"
	}
	return "require(" + value.JSON(module) + ")"
}

// showSteps writes a chain as JavaScript.
func showSteps(code string, steps []step, awaits bool) string {
	for _, step := range steps {
		receiver := code
		if step.tap {
			code = "x"
		}
		for _, key := range step.path {
			code += showKey(key)
		}
		switch {
		case step.op == opNew:
			code = "new (" + code + ")" + showArguments(step.args)
		case step.op != opGet:
			code += showArguments(step.args)
		}
		if step.tap {
			code = "(x => (" + code + ", x))(" + receiver + ")"
		}
	}
	if awaits {
		return "await " + code
	}
	return code
}

func showKey(key string) string {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' }
	if key == "" || unicode.IsDigit(rune(key[0])) || strings.ContainsFunc(key, isOdd) {
		return "[" + value.JSON(key) + "]"
	}
	return "." + key
}

func showArguments(args value.List) string {
	shown := make([]string, len(args))
	for i, arg := range args {
		shown[i] = value.JSON(arg)
		if tagged, _ := new(tagger).encode(arg).(*value.Map); len(tagged.List(tagKey)) == 2 {
			shown[i] = strings.TrimPrefix(value.Str(tagged.List(tagKey)[1]), "+")
		}
		if _, isBytes := arg.(value.Bytes); isBytes {
			shown[i] = `Buffer.from("` + shown[i] + `", "hex")`
		}
	}
	return "(" + strings.Join(shown, ", ") + ")"
}
