package native

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/adler32"

	"github.com/zsdl-lang/zsdl/internal/expr"
	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
)

const (
	defaultLevel = -1
	// uncompressRoom is what bad input may expand to before it is refused.
	uncompressRoom = 1 << 20
)

// roomFor is more than any compressor needs for size bytes. The library's own
// bound is not used, since that is under test too.
func roomFor(size int) int { return size + size/4 + 1024 }

func repeated(data []byte, times int64) ([]byte, error) {
	if int64(len(data))*times > kinds.MaxBuffer {
		return nil, fmt.Errorf("%d bytes repeated %d times exceed the limit of %d MiB", len(data), times, kinds.MaxBuffer>>20)
	}
	return bytes.Repeat(data, int(times)), nil
}

// transform calls function(dest, &destLen, source, sourceLen, extra…), the
// shape of compress, compress2 and uncompress.
func (t *trial) transform(function string, source []byte, capacity int, extra ...cfunc.Word) (code cfunc.Word, output []byte) {
	dest := t.lend(capacity, nil, "the output buffer of "+function)
	initial, _ := cfunc.Integer(capacity).As(cfunc.ULong)
	length := t.lendCell(initial, "the output length of "+function)
	args := append([]cfunc.Word{dest.Address(), length.Address(), t.input(source), cfunc.Integer(len(source))}, extra...)
	code = t.call(function, cfunc.Int, args...)
	if !code.IsZero() {
		return code, nil
	}
	return code, t.written(function, dest, length.Load().Int())
}

// written returns the part of dest that function says it filled.
func (t *trial) written(function string, dest cfunc.Block, length int64) []byte {
	if room := int64(len(dest.Bytes())); length < 0 || length > room {
		t.broken = cmp.Or(t.broken, fmt.Errorf("%s reported %d bytes in a buffer of %d", function, length, room))
		return nil
	}
	return dest.Bytes()[:length]
}

// compress passes the level even to `compress`, which ignores it.
func (t *trial) compress(function string, source []byte, level int64, capacity int) (code cfunc.Word, output []byte) {
	return t.transform(function, source, capacity, cfunc.Integer(level))
}

// compressed returns an input, repeated, and what function makes of it.
func (t *trial) compressed(function string, data []byte, times, level int64) (source, output []byte, err error) {
	if source, err = repeated(data, times); err != nil {
		return nil, nil, err
	}
	code, output := t.compress(function, source, level, roomFor(len(source)))
	if !code.IsZero() {
		return nil, nil, fmt.Errorf("%s returned %d", function, code.Int())
	}
	return source, output, t.broken
}

func (t *trial) compressBound() (string, error) {
	source, output, err := t.compressed("compress2", t.inv.Base64("src_b64"), t.inv.Int("src_repeat", 1), t.inv.Int("compare_level", defaultLevel))
	if err != nil {
		return "", err
	}
	function := t.inv.Text("function")
	bound := t.call(function, resultType(function, t.inv.Text("restype")), cfunc.Integer(len(source)))
	return atLeast(function, bound.Value(), int64(len(output)))
}

func (t *trial) zlibRoundTrip() (string, error) {
	inputs := t.inv.List("inputs")
	if data := t.inv.Get("data_b64"); data != nil {
		inputs = value.List{value.NewMap(value.Entry{Key: "data_b64", Value: data})}
	}
	for i, item := range inputs {
		input := item.(*value.Map)
		label := fmt.Sprintf("input %d", i+1)
		if name := input.Get("label"); name != nil {
			label = value.Str(name)
		}
		source, packed, err := t.compressed("compress", input.Base64("data_b64"), input.Int("repeat", 1), defaultLevel)
		if err != nil {
			return "", fmt.Errorf("%s: %w", label, err)
		}
		code, unpacked := t.transform("uncompress", packed, roomFor(len(source)))
		if !code.IsZero() {
			return "", fmt.Errorf("%s: uncompress returned %d", label, code.Int())
		}
		if err := restored(label, source, unpacked); err != nil {
			return "", err
		}
	}
	return "every input came back unchanged", nil
}

func (t *trial) errorOnBadInput() (string, error) {
	function := t.inv.Text("function")
	code, _ := t.transform(function, t.inv.Base64("bad_input_b64"), uncompressRoom)
	return t.hasCode(function, code, "expected_return")
}

func (t *trial) wireBytes() (string, error) {
	input := t.inv.Map("produce_args")
	source, output, err := t.compressed(t.inv.Text("produce_via"), input.Base64("data_b64"), input.Int("repeat", 1), input.Int("level", defaultLevel))
	if err != nil {
		return "", err
	}
	checksum := adler32.Checksum(source)
	for i, item := range t.inv.List("assertions") {
		assertion := item.(*value.Map)
		if err := holds(assertion, output, checksum); err != nil {
			if description := assertion.Get("description"); description != nil {
				return "", fmt.Errorf("assertion %d (%s): %w", i+1, value.Str(description), err)
			}
			return "", fmt.Errorf("assertion %d: %w", i+1, err)
		}
	}
	return fmt.Sprintf("every assertion holds of the %d bytes", len(output)), nil
}

// holds tests one assertion. Its slice is cut short at either end as Python's is.
func holds(assertion *value.Map, output []byte, checksum uint32) error {
	size := int64(len(output))
	start := min(assertion.Int("offset", 0), size)
	if start < 0 {
		start = max(start+size, 0)
	}
	data := output[start:min(start+assertion.Int("length", size), size)]

	text := assertion.Text("python_check")
	check, problem := expr.ParseCheck(text)
	if problem != nil {
		return fmt.Errorf("%s: %s", text, problem.Message)
	}
	switch isTrue, err := check.Eval(data, checksum); {
	case err != nil:
		return fmt.Errorf("%s, where data is %s: %w", text, show(value.Bytes(data)), err)
	case !isTrue:
		return fmt.Errorf("%s is false where data is %s", text, show(value.Bytes(data)))
	}
	return nil
}
