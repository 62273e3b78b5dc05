package native

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
	"github.com/zsdl-lang/zsdl/runtime/internal/sandbox"
)

// chain is a series of calls that pass results on by name.
type chain struct {
	*trial
	names map[string]*held
}

// held is a result, an out-parameter or a buffer.
type held struct {
	// word is what a later step is given.
	word cfunc.Word
	// value is word as it was read at once: a later step may free its string.
	value  value.Value
	cell   *cfunc.Cell
	buffer *cfunc.Block
	// exposed marks a cell whose address the current step has.
	exposed bool
}

func (t *trial) chainEq() (string, error) {
	c := chain{t, map[string]*held{}}
	var compared *held
	var subject string
	isMarked := false
	for _, item := range t.inv.List("chain") {
		step := item.(*value.Map)
		result, err := c.run(step)
		if err != nil {
			return "", err
		}
		if !isMarked {
			compared, subject, isMarked = result, step.Text("function")+" returned", step.Bool("compare")
		}
	}
	if name := t.inv.Text("compare_capture"); name != "" {
		compared, subject = c.names[name], name+" is"
	}
	if compared == nil || compared.word.Type == cfunc.Void {
		return "", errors.New("the chain has no result to compare")
	}
	actual, err := c.content(compared)
	switch {
	case err != nil:
		return "", err
	case t.inv.Get("expected_b64") != nil:
		return t.hasBytes(subject, actual, "expected_b64")
	case t.inv.Get("expected_prefix_b64") != nil:
		return startsWith(subject, actual, t.inv.Base64("expected_prefix_b64"))
	}
	return t.equals(subject, actual)
}

func (c chain) run(step *value.Map) (*held, error) {
	function := step.Text("function")
	args, err := arguments(function, step.List("args"), step.List("arg_types"), c.argument)
	if err != nil {
		return nil, err
	}
	word := c.call(function, resultType(function, step.Text("restype")), args...)
	if c.broken != nil {
		return nil, c.broken
	}
	for _, h := range c.names {
		if h.cell != nil && (h.exposed || h.cell.Load() != h.word) {
			h.word, h.exposed = h.cell.Load(), false
			h.value = h.word.Value()
		}
	}
	result := &held{word: word, value: word.Value()}
	if name := step.Text("capture"); name != "" {
		c.names[name] = result
	}
	return result, nil
}

func (c chain) argument(as *kinds.CType, arg value.Value) (cfunc.Word, error) {
	reference, isMapping := arg.(*value.Map)
	if _, _, isTyped := value.AsTyped(arg); !isMapping || isTyped {
		return c.literal(as, arg)
	}
	word, err := c.resolve(reference)
	if err != nil {
		return cfunc.Word{}, err
	}
	return word.As(as)
}

// resolve returns what a record of kinds.CReference stands for.
func (c chain) resolve(reference *value.Map) (cfunc.Word, error) {
	switch {
	case reference.Get("capture") != nil:
		if h := c.names[reference.Text("capture")]; h != nil {
			if h.word.Type.IsPointer() && h.word.IsZero() {
				// The call may well crash, and then only the output is left to say why.
				fmt.Fprintf(os.Stderr, "zsdl: %s is NULL\n", reference.Text("capture"))
			}
			return h.word, nil
		}
	case reference.Get("address_of") != nil:
		if h := c.names[reference.Text("address_of")]; h != nil && h.cell != nil {
			h.exposed = true
			return h.cell.Address(), nil
		}
	case reference.Get("sandbox_path") != nil && c.sandbox != "":
		path, err := sandbox.Path(c.sandbox, reference.Text("sandbox_path"))
		if err != nil {
			return cfunc.Word{}, err
		}
		return c.convert(cfunc.String, path)
	case reference.Get("out") != nil:
		return c.newCell(reference)
	case reference.Get("buffer") != nil, reference.Get("errbuf") != nil:
		return c.newBuffer(reference)
	}
	return cfunc.Word{}, fmt.Errorf("%s refers to nothing", value.Source(reference))
}

func (c chain) newCell(reference *value.Map) (cfunc.Word, error) {
	initial := cfunc.Word{Type: kinds.LookupCType(reference.Text("out"))}
	if start := reference.Get("value"); start != nil {
		var err error
		if initial, err = c.argument(initial.Type, start); err != nil {
			return cfunc.Word{}, err
		}
	}
	cell := c.lendCell(initial, describeReference(reference))
	c.name(reference, &held{word: initial, cell: &cell, exposed: true})
	return cell.Address(), nil
}

func (c chain) newBuffer(reference *value.Map) (cfunc.Word, error) {
	size := int(reference.Int("buffer", reference.Int("errbuf", 0)))
	start, err := value.Decode(reference.Get("value"))
	content, isData := cfunc.Data(start)
	switch {
	case err != nil:
		return cfunc.Word{}, err
	case start != nil && !isData:
		return cfunc.Word{}, fmt.Errorf("a buffer starts with text or bytes, not %s", value.TypeName(start))
	case len(content) > size:
		return cfunc.Word{}, fmt.Errorf("%d bytes do not fit in a buffer of %d", len(content), size)
	}
	block := c.memory.Allocate(size, content)
	c.loans = append(c.loans, loan{block: block, what: describeReference(reference), lenient: reference.Get("buffer") == nil})
	c.name(reference, &held{word: block.Address(), buffer: &block})
	return block.Address(), nil
}

func (c chain) name(reference *value.Map, h *held) {
	if name := reference.Text("as"); name != "" {
		c.names[name] = h
	}
}

// content returns what is compared. A buffer is cut to `compare_length`;
// without one, text is compared with the C string in it and bytes with all of it.
func (c chain) content(h *held) (value.Value, error) {
	length := c.inv.Get("compare_length")
	if h.buffer == nil {
		if length != nil {
			return nil, errors.New("compare_length applies to a buffer, which compare_capture must name")
		}
		return h.value, nil
	}
	data := h.buffer.Bytes()
	if length == nil {
		if _, wantsText := c.inv.Get("expected").(string); wantsText {
			data = upToZero(data)
		}
		return value.Bytes(data), nil
	}
	if name, isName := length.(string); isName && c.names[name] != nil {
		length = c.names[name].value
	}
	n, ok := length.(int64)
	if !ok || n < 0 || n > int64(len(data)) {
		return nil, fmt.Errorf("compare_length is %s, but the buffer has %d bytes", show(length), len(data))
	}
	return value.Bytes(data[:n]), nil
}

func upToZero(data []byte) []byte {
	before, _, _ := bytes.Cut(data, []byte{0})
	return before
}
