package model

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The limits of one run.
const (
	MaxSteps = 20_000_000
	// MaxBytes bounds all that a run builds, whether or not it keeps it.
	MaxBytes = 256 << 20
	// MaxDepth bounds both nested calls and nested values.
	MaxDepth   = 1000
	maxIntBits = 1 << 16
)

// ErrLimit is what every error about a limit wraps.
var ErrLimit = errors.New("the model passed its limit")

// The errors for each limit.
var (
	ErrSteps     = fmt.Errorf("%w of %d steps", ErrLimit, MaxSteps)
	ErrDepth     = fmt.Errorf("%w of %d nested calls", ErrLimit, MaxDepth)
	errMemory    = fmt.Errorf("%w of %d MiB of memory", ErrLimit, MaxBytes>>20)
	errNesting   = fmt.Errorf("%w of %d levels in one value, or a value holds itself", ErrLimit, MaxDepth)
	errIntLength = fmt.Errorf("%w of %d bits in one integer", ErrLimit, maxIntBits)
)

// Rough sizes, in bytes.
const (
	itemBytes  = 16
	entryBytes = 96
	tableBytes = 512
	// bytesPerStep is how much reading counts as one step.
	bytesPerStep = 64
)

// Meter holds what a run may still spend. Starlark has no memory limit and
// takes any operation for one step, so each costly one is charged here before
// it is done.
type Meter struct {
	Steps, Bytes int64
}

// Step charges for time.
func (m *Meter) Step(steps int64) error {
	m.Steps -= steps
	if m.Steps < 0 {
		return ErrSteps
	}
	return nil
}

// Allocate charges for memory.
func (m *Meter) Allocate(bytes int64) error {
	m.Bytes -= bytes
	if m.Bytes < 0 {
		return errMemory
	}
	return nil
}

// Made charges for a value that was just built, or is about to be copied.
func (m *Meter) Made(v starlark.Value) error { return m.Allocate(size(v)) }

// Read charges for comparing or hashing a value, with all that it holds.
func (m *Meter) Read(v starlark.Value) error {
	most := min(m.Steps*bytesPerStep, MaxBytes/4)
	total, err := weigh(v, most, 0)
	if total > most {
		return ErrSteps
	}
	return errors.Join(err, m.Step(total/bytesPerStep))
}

// Print charges for turning a value into text, or into other data, times over.
func (m *Meter) Print(v starlark.Value, times int) error {
	total, err := weigh(v, m.Bytes, 0)
	return errors.Join(err, m.Allocate(product(total, int64(times))))
}

// Binary charges for x op y.
func (m *Meter) Binary(op syntax.Token, x, y starlark.Value) error {
	switch op {
	case syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE:
		if size(y) < size(x) {
			x = y
		}
		return m.Read(x)
	case syntax.IN, syntax.NOT_IN:
		switch y.(type) {
		case *starlark.List, starlark.Tuple, starlark.String, starlark.Bytes:
			return m.Read(y)
		}
		return m.Read(x)
	case syntax.PERCENT:
		if format, ok := x.(starlark.String); ok {
			return errors.Join(m.Made(x), m.Print(y, strings.Count(string(format), "%")))
		}
	case syntax.STAR:
		if count, ok := x.(starlark.Int); ok && starlark.Len(y) >= 0 {
			return m.Allocate(product(size(y), clamp(count)))
		}
		if count, ok := y.(starlark.Int); ok && starlark.Len(x) >= 0 {
			return m.Allocate(product(size(x), clamp(count)))
		}
	}
	total := size(x) + size(y)
	if _, isInt := x.(starlark.Int); isInt && (op == syntax.STAR || op == syntax.LTLT) && total*8 > maxIntBits {
		return errIntLength
	}
	return m.Allocate(total)
}

// Call charges for calling a built-in function, or a method of receiver.
func (m *Meter) Call(name string, receiver starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) error {
	text, onText := receiver.(starlark.String)
	if data, ok := receiver.(starlark.Bytes); ok {
		text, onText = starlark.String(data), true
	}
	for _, pair := range kwargs {
		args = append(args[:len(args):len(args)], pair[1])
	}
	switch name {
	case "len", "type", "bool", "range", "chr", "elems", "elem_ords", "codepoints", "codepoint_ords":
		return nil
	case "append":
		return m.Allocate(2 * itemBytes)
	case "get", "setdefault", "add", "discard", "pop":
		if _, shifts := receiver.(*starlark.List); len(args) == 0 {
			return nil
		} else if !shifts {
			return m.Read(args[0])
		}
	case "str", "repr", "print", "fail", "format":
		return errors.Join(m.Made(text), m.Print(args, 1+strings.Count(string(text), "{")))
	case "join":
		return errors.Join(m.Print(args, 1), m.Allocate(product(size(text), largest(args)/itemBytes)))
	case "replace":
		return m.replace(string(text), args)
	case "split", "rsplit", "splitlines":
		return m.split(name, string(text), args)
	case "int":
		if largest(args) > maxIntBits/4 {
			return errIntLength
		}
	case "pow":
		return m.Allocate(maxIntBits / 8)
	case "extend":
		return m.Allocate(2 * largest(args))
	case "list", "tuple", "reversed", "enumerate", "zip", "bytes", "items", "keys", "values",
		"sum", "hex", "lower", "upper", "title", "capitalize":
		return m.Allocate(product(size(receiver)+largest(args), 4*int64(len(args)+1)))
	case "dict", "set", "sorted", "update", "union", "difference", "intersection", "symmetric_difference":
		if name == "update" {
			receiver = nil
		}
		return errors.Join(m.Made(receiver), m.Print(args, entryBytes/itemBytes))
	case "index", "remove":
		if !onText {
			return errors.Join(m.Read(receiver), m.Read(args))
		}
	}
	return errors.Join(m.Step(size(receiver)/bytesPerStep), m.Read(args))
}

func (m *Meter) replace(text string, args starlark.Tuple) error {
	if len(args) < 2 {
		return nil
	}
	old, _ := starlark.AsString(args[0])
	return m.Allocate(int64(len(text)) + product(int64(strings.Count(text, old)), size(args[1])))
}

func (m *Meter) split(name, text string, args starlark.Tuple) error {
	pieces := int64(len(text)) + 1
	if len(args) > 0 {
		if separator, ok := starlark.AsString(args[0]); ok {
			pieces = int64(strings.Count(text, separator)) + 1
		}
	}
	// rsplit reserves room for as many pieces as it is allowed to make.
	if name == "rsplit" && len(args) == 2 && args[0] == starlark.None {
		if most, ok := args[1].(starlark.Int); ok {
			pieces += clamp(most)
		}
	}
	return errors.Join(m.Step(int64(len(text))/bytesPerStep), m.Allocate(pieces*3*itemBytes))
}

// huge is past every limit, and small enough for sums not to overflow.
const huge = 1 << 40

func product(a, b int64) int64 {
	if a > 0 && b > huge/a {
		return huge
	}
	return a * b
}

func clamp(n starlark.Int) int64 {
	small, ok := n.Int64()
	if ok || n.Sign() < 0 {
		return min(max(small, 0), huge)
	}
	return huge
}

func largest(values starlark.Tuple) (most int64) {
	for _, v := range values {
		most = max(most, size(v))
	}
	return most
}

// size estimates the bytes of a value without what it holds. A range or other
// lazy sequence counts as the list that it could become.
func size(v starlark.Value) int64 {
	switch v := v.(type) {
	case starlark.String:
		return int64(len(v))
	case starlark.Int:
		if _, small := v.Int64(); small {
			return 0
		}
		return int64(v.BigInt().BitLen() / 8)
	case starlark.Bytes:
		return int64(len(v))
	case *starlark.Dict, *starlark.Set:
		return tableBytes + int64(starlark.Len(v))*entryBytes
	case starlark.Sequence:
		// The length of a range can overflow.
		return product(int64(min(uint64(v.Len()), huge)), itemBytes)
	case starlark.Iterable:
		return int64(len(v.String())) * itemBytes
	}
	return 0
}

// weigh returns the bytes of a value with all that it holds, counting a shared
// part each time it is met. It stops early once they pass most.
func weigh(v starlark.Value, most int64, depth int) (total int64, err error) {
	if depth > MaxDepth {
		return 0, errNesting
	}
	total = size(v)
	add := func(part starlark.Value) bool {
		var bytes int64
		bytes, err = weigh(part, most-total, depth+1)
		total += bytes
		return err == nil && total <= most
	}
	switch v := v.(type) {
	case starlark.Tuple:
		for i := 0; i < len(v) && add(v[i]); {
			i++
		}
	case *starlark.List:
		for i := 0; i < v.Len() && add(v.Index(i)); {
			i++
		}
	case *starlark.Dict:
		v.Entries()(func(key, item starlark.Value) bool { return add(key) && add(item) })
	case *starlark.Set:
		v.Elements()(add)
	}
	return total, err
}
