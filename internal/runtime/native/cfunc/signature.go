package cfunc

import (
	"errors"
	"runtime"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Signature is a function's name and prototype.
type Signature struct {
	Name   string
	Result Type
	// Parameters is empty if the spec names no types.
	Parameters []Type
	// fixed counts the parameters before the variable ones.
	fixed      int
	isVariadic bool
}

// SignatureOf reads what spec.CSignature resolved.
func SignatureOf(name string, resolved value.List) Signature {
	s := Signature{Name: name, Result: TypeOf(resolved[0])}
	s.fixed, s.isVariadic = kinds.FixedCArguments(name)
	for _, part := range resolved[1:] {
		if part == kinds.Ellipsis {
			s.fixed, s.isVariadic = len(s.Parameters), true
			continue
		}
		s.Parameters = append(s.Parameters, TypeOf(part))
	}
	return s
}

// checkVariadic refuses the calls whose variable arguments C would look for in the wrong place.
func (s Signature) checkVariadic(args []Argument) error {
	switch {
	case !s.isVariadic || len(args) <= s.fixed:
		return nil
	case isAppleArm64:
		return errors.New("it is variadic, and on Apple silicon its variable arguments cannot be passed; call a wrapper with fixed parameters")
	case runtime.GOOS == "windows" && slices.ContainsFunc(args[s.fixed:], Argument.holdsFloat):
		return errors.New("it is variadic, and on Windows a float cannot be passed to it reliably; call a wrapper with fixed parameters")
	}
	return nil
}

// promoted widens each variable argument that is a `float`, as C does.
func (s Signature) promoted(args []Argument) []Argument {
	for i := s.fixed; s.isVariadic && i < len(args); i++ {
		if w, isWord := args[i].(Word); isWord && w.holdsFloat() {
			args[i] = floatWord(floatSlot, w.Value().(float64))
		}
	}
	return args
}

func (w Word) holdsFloat() bool { return w.Type.Class == kinds.CFloat }

func (s Struct) holdsFloat() bool {
	return slices.ContainsFunc(s.Type.scalars(0), func(p piece) bool { return p.slot == floatSlot })
}
