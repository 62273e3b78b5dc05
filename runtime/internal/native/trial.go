package native

import (
	"errors"
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
)

// handlers check one kind each, inside the worker. A handler returns what it
// saw if the invariant holds, and otherwise an error.
var handlers = map[string]func(*trial) (string, error){
	"call_eq":                 (*trial).callEq,
	"call_ge":                 (*trial).callGe,
	"call_returns":            (*trial).callReturns,
	"version_prefix":          (*trial).versionPrefix,
	"roundtrip":               (*trial).zlibRoundTrip,
	"wire_bytes":              (*trial).wireBytes,
	"error_on_bad_input":      (*trial).errorOnBadInput,
	"incremental_eq_oneshot":  (*trial).incremental,
	"lz4_roundtrip":           (*trial).lz4RoundTrip,
	"pcre2_match":             (*trial).pcre2Match,
	"hash_known_vector":       (*trial).evpDigest,
	"ctypes_chain_eq":         (*trial).chainEq,
	"ctypes_sandbox_chain_eq": (*trial).chainEq,
}

// trial is one invariant or call on its way through the library.
type trial struct {
	*server
	inv     *spec.Invariant
	sandbox string

	memory cfunc.Memory
	loans  []loan
	// broken is the first call that could not be made. No call follows it, and
	// it outranks whatever the handler concludes from the missing results.
	broken error
}

// loan is a block that C was given.
type loan struct {
	block cfunc.Block
	what  string
	// lenient marks the older ways to pass memory, whose overruns the Theseus
	// tools do not see. They only warn, so that existing specs keep passing.
	lenient bool
}

// mismatchError is a failure with an expected and an actual value.
type mismatchError struct {
	backend.Mismatch
	message string
}

func (e *mismatchError) Error() string { return e.message }

func (t *trial) verdict() backend.Verdict {
	message, err := handlers[t.inv.KindName](t)
	warning, overrun := t.overruns()
	for _, graver := range []error{overrun, t.broken} {
		if graver != nil {
			err = graver
		}
	}
	verdict := backend.Verdict{Passed: err == nil, Message: message, Evidence: &backend.Evidence{Warning: warning}}
	if err != nil {
		verdict.Message = err.Error()
	}
	if mismatch, ok := errors.AsType[*mismatchError](err); ok {
		verdict.Evidence.Mismatch = &mismatch.Mismatch
	}
	return verdict
}

func (t *trial) overruns() (warning string, err error) {
	for _, loan := range t.loans {
		if !loan.block.Overrun() {
			continue
		}
		warning = fmt.Sprintf("the library wrote past the %d bytes of %s", len(loan.block.Bytes()), loan.what)
		if !loan.lenient {
			return "", errors.New(warning)
		}
	}
	return warning, nil
}

func (t *trial) call(function string, result *kinds.CType, args ...cfunc.Word) cfunc.Word {
	if t.broken == nil {
		var word cfunc.Word
		if word, t.broken = t.library.Call(function, result, args...); t.broken == nil {
			return word
		}
	}
	return cfunc.Word{Type: result}
}

// lend returns a new block whose end the library must respect.
func (t *trial) lend(size int, content []byte, what string) cfunc.Block {
	block := t.memory.Allocate(size, content)
	t.loans = append(t.loans, loan{block: block, what: what})
	return block
}

func (t *trial) lendCell(initial cfunc.Word, what string) cfunc.Cell {
	cell := t.memory.NewCell(initial)
	t.loans = append(t.loans, loan{block: cell.Block, what: what})
	return cell
}

func (t *trial) input(data []byte) cfunc.Word { return t.lend(len(data), data, "its input").Address() }

// convert turns a rich value into an argument.
func (t *trial) convert(as *kinds.CType, v value.Value) (cfunc.Word, error) {
	word, block, err := t.memory.Convert(as, v)
	if block != nil {
		t.loans = append(t.loans, loan{block: *block, what: "an argument", lenient: true})
	}
	return word, err
}

// arguments converts each of args by its entry in `arg_types`.
func arguments(function string, args, types []value.Value, convert func(*kinds.CType, value.Value) (cfunc.Word, error)) ([]cfunc.Word, error) {
	if len(args) != len(types) {
		return nil, fmt.Errorf("%s is given %d arguments, but arg_types has %d", function, len(args), len(types))
	}
	words := make([]cfunc.Word, len(args))
	for i, arg := range args {
		as, err := argumentType(types[i])
		if err == nil {
			words[i], err = convert(as, arg)
		}
		if err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", i+1, function, err)
		}
	}
	return words, nil
}

func argumentType(token value.Value) (*kinds.CType, error) {
	if token == nil {
		token = "null"
	}
	if t := kinds.LookupCType(value.Str(token)); t != nil && t.Argument {
		return t, nil
	}
	return nil, fmt.Errorf("%s is no C argument type", value.Source(token))
}

// literal converts an argument as a spec writes it.
func (t *trial) literal(as *kinds.CType, plain value.Value) (cfunc.Word, error) {
	v, err := value.Decode(plain)
	if err != nil {
		return cfunc.Word{}, err
	}
	return t.convert(as, v)
}

// resultType returns the type that `restype` names, or the function's default.
func resultType(function, restype string) *kinds.CType {
	if t := kinds.LookupCType(restype); t != nil {
		return t
	}
	switch function {
	case "crc32", "adler32", "compressBound":
		return cfunc.ULong
	}
	return cfunc.Int
}
