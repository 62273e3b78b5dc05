package native

import (
	"cmp"
	"math/big"

	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
	"github.com/zsdl-lang/zsdl/runtime/internal/worker"
)

const role = "native"

func init() { worker.ServeIf(role, new(server).handle) }

// server is the worker's side of a session.
type server struct {
	library *cfunc.Library
	// constants are the spec's, for named return codes.
	constants *value.Map
	// versionFunctions are where `version_prefix` looks when it names none.
	versionFunctions []string
}

func (s *server) handle(payload []byte) []byte {
	defer cfunc.FlushOutput()
	request := decode(payload)
	t := &trial{server: s}
	defer t.memory.Release()
	switch item[string](request, 0) {
	case loadOperation:
		s.constants = item[*value.Map](request, 2)
		for _, name := range item[value.List](request, 3) {
			s.versionFunctions = append(s.versionFunctions, value.Str(name))
		}
		return s.load(item[value.List](request, 1))
	case versionOperation:
		return encode(asText(t.version(item[string](request, 1))))
	case checkOperation:
		kind := item[string](request, 1)
		t.inv, t.sandbox = &spec.Invariant{Kind: kinds.Lookup(kind), KindName: kind}, item[string](request, 3)
		for name, v := range item[*value.Map](request, 2).All() {
			t.inv.Fields = append(t.inv.Fields, spec.Field{Name: name, Value: v})
		}
		return encodeVerdict(t.verdict())
	}
	return encodeAnswer(t.answer(item[string](request, 1), item[value.List](request, 2), item[value.List](request, 3), item[string](request, 4)))
}

func (s *server) load(paths value.List) []byte {
	cfunc.RestoreSignals()
	var reason string
	for _, path := range paths {
		var err error
		if s.library, err = cfunc.Open(value.Str(path)); err == nil {
			return encode(path, "")
		}
		reason = cmp.Or(reason, err.Error())
	}
	return encode("", reason)
}

// answer makes one call of an `outcome` function. C has no exceptions, so no
// answer is a rejection until a binding says that it is.
func (t *trial) answer(function string, args, types value.List, restype string) backend.Answer {
	if len(types) == 0 {
		for _, arg := range args {
			types = append(types, naturalType(arg))
		}
	}
	words, err := arguments(function, args, types, t.literal)
	if err != nil {
		return backend.Answer{Ending: backend.Unbound, Message: err.Error()}
	}
	result := t.call(function, resultType(function, restype), words...)
	if t.broken != nil {
		return backend.Answer{Ending: backend.Unbound, Message: t.broken.Error()}
	}
	if overrun, _ := t.overruns(); overrun != "" {
		return backend.Answer{Ending: backend.Crashed, Message: overrun}
	}
	v := result.Value()
	switch data, _ := cfunc.Data(v); {
	case len(data) > longestKept:
		return backend.Answer{Value: show(v), Opaque: true}
	case result.Type == cfunc.Pointer && v != nil:
		return backend.Answer{Value: "a pointer", Opaque: true}
	}
	return backend.Answer{Value: asText(v)}
}

// naturalType is the C type of an argument whose binding names none.
func naturalType(plain value.Value) string {
	v, _ := value.Decode(plain)
	switch v.(type) {
	case bool, int64, *big.Int:
		return "int"
	case float64:
		return "c_double"
	}
	return "c_char_p"
}
