package worker

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Marshal is version 2 of Python's marshal format. Every Python reads it without
// an import, and it keeps bytes, tuples, big integers and lone surrogates as they are.
var Marshal = Codec{Append: marshal, Decode: unmarshal}

const (
	digitBits = 15
	maxDepth  = 256
)

func appendSize(out []byte, code byte, size int) []byte {
	return binary.LittleEndian.AppendUint32(append(out, code), uint32(size))
}

// marshal appends a value.
func marshal(out []byte, v value.Value) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, 'N')
	case bool:
		if v {
			return append(out, 'T')
		}
		return append(out, 'F')
	case int64:
		if v == int64(int32(v)) {
			return appendSize(out, 'i', int(v))
		}
		return marshalInteger(out, big.NewInt(v))
	case *big.Int:
		return marshalInteger(out, v)
	case float64:
		return binary.LittleEndian.AppendUint64(append(out, 'g'), math.Float64bits(v))
	case string:
		return marshalText(out, v)
	case value.Bytes:
		return append(appendSize(out, 's', len(v)), v...)
	case value.List:
		return marshalItems(out, '[', v)
	case value.Tuple:
		return marshalItems(out, '(', v)
	case *value.Map:
		out = append(out, '{')
		for key, item := range v.All() {
			out = marshal(marshalText(out, key), item)
		}
		return append(out, '0')
	case plan.Dict:
		out = append(out, '{')
		for _, entry := range v {
			out = marshal(marshal(out, entry[0]), entry[1])
		}
		return append(out, '0')
	}
	panic(fmt.Sprintf("worker: %T is not a value", v))
}

func marshalText(out []byte, text string) []byte {
	return append(appendSize(out, 'u', len(text)), text...)
}

func marshalItems(out []byte, code byte, items []value.Value) []byte {
	out = appendSize(out, code, len(items))
	for _, item := range items {
		out = marshal(out, item)
	}
	return out
}

func marshalInteger(out []byte, n *big.Int) []byte {
	size := new(big.Int).Abs(n)
	digits := (size.BitLen() + digitBits - 1) / digitBits
	out = appendSize(out, 'l', digits*n.Sign())
	for i := range digits {
		var digit uint16
		for bit := range digitBits {
			digit |= uint16(size.Bit(i*digitBits+bit)) << bit
		}
		out = binary.LittleEndian.AppendUint16(out, digit)
	}
	return out
}

var errGarbled = errors.New(backend.Garbled)

// unmarshal reads a value.
func unmarshal(data []byte) (value.Value, error) {
	r := reader{rest: data}
	v := r.value(0)
	if r.failed || len(r.rest) > 0 {
		return nil, errGarbled
	}
	return v, nil
}

type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(size int) []byte {
	if size < 0 || size > len(r.rest) {
		r.failed, size = true, len(r.rest)
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

// number reads a little-endian integer of size bytes.
func (r *reader) number(size int) uint64 {
	var padded [8]byte
	copy(padded[:], r.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (r *reader) size() int { return int(int32(r.number(4))) }

func (r *reader) value(depth int) value.Value {
	code := r.number(1)
	switch {
	case depth > maxDepth:
	case code == 'N':
		return nil
	case code == 'T' || code == 'F':
		return code == 'T'
	case code == 'i':
		return int64(r.size())
	case code == 'l':
		return r.integer()
	case code == 'g':
		return math.Float64frombits(r.number(8))
	case code == 'u':
		return string(r.take(r.size()))
	case code == 's':
		return value.Bytes(r.take(r.size()))
	case code == '[':
		return r.items(depth)
	case code == '(':
		return value.Tuple(r.items(depth))
	case code == '{':
		return r.entries(depth)
	}
	r.failed = true
	return nil
}

func (r *reader) integer() value.Value {
	size := r.size()
	digits := r.take(2 * max(size, -size))
	n := new(big.Int)
	for i := len(digits)/2 - 1; i >= 0; i-- {
		digit := binary.LittleEndian.Uint16(digits[2*i:])
		for bit := range digitBits {
			n.SetBit(n, i*digitBits+bit, uint(digit>>bit&1))
		}
	}
	if size < 0 {
		n.Neg(n)
	}
	return value.Integer(n)
}

func (r *reader) items(depth int) value.List {
	items := value.List{}
	for size := r.size(); len(items) < size && !r.failed; {
		items = append(items, r.value(depth+1))
	}
	return items
}

func (r *reader) entries(depth int) *value.Map {
	entries := value.NewMap()
	for !r.failed && len(r.rest) > 0 && r.rest[0] != '0' {
		key, isText := r.value(depth + 1).(string)
		r.failed = r.failed || !isText
		entries.Set(key, r.value(depth+1))
	}
	r.take(1)
	return entries
}
