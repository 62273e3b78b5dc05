package native

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/cfunc"
)

// callback is a function of the steps. It has one address for each type that it is passed as, so that a library can
// compare the pointers, and a loop does not use them up.
type callback struct {
	function eval.Func
	host     *host
	pointers map[string]cfunc.Word
}

func (*callback) See() plan.Seen          { return plan.Seen{Value: "a function", Opaque: true} }
func (*callback) Get(string) (any, error) { return nil, eval.ErrNoAttribute }

func (c *callback) pointer(t cfunc.Type) (cfunc.Word, error) {
	if known, isKnown := c.pointers[t.Name]; isKnown {
		return known, nil
	}
	made, err := c.host.callback(t, c.function)
	if err == nil {
		c.pointers[t.Name] = made
	}
	return made, err
}

func (h *host) callback(t cfunc.Type, function eval.Func) (cfunc.Word, error) {
	return h.memory.Callback(t, func(words []cfunc.Word) (answer cfunc.Word) {
		args := make([]any, len(words))
		for i, word := range words {
			args[i] = h.result(word)
		}
		returned, err := function(args, nil)
		restype := t.Parts[0].Scalar
		if err == nil && restype.Class != kinds.CVoid {
			answer, err = h.convert(restype, returned)
		}
		if err != nil && h.inCallback == nil {
			h.inCallback = fmt.Errorf("in the callback `%s`: %w", t.Name, err)
		}
		return answer
	})
}
