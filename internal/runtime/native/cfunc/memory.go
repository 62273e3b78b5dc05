package cfunc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// guard is placed after every block. Its first byte terminates a string, and the rest detects and absorbs a write past
// the end.
var guard = append([]byte{0}, bytes.Repeat([]byte{0xa5}, 511)...)

// Memory owns the blocks that one invariant lends to C.
type Memory struct {
	pinner      runtime.Pinner
	trampolines []*trampoline
}

// Release frees every block and callback. C must not use them afterwards.
func (m *Memory) Release() {
	m.pinner.Unpin()
	for _, lent := range m.trampolines {
		lent.release()
	}
}

// Block is memory that C may read and write.
type Block struct {
	guarded []byte
	size    int
}

// Allocate returns a block of size bytes that starts with content and goes on
// with zeros.
func (m *Memory) Allocate(size int, content []byte) Block {
	guarded := make([]byte, size+len(guard))
	copy(guarded[:size], content)
	copy(guarded[size:], guard)
	m.pinner.Pin(&guarded[0])
	return Block{guarded, size}
}

// Copy returns a block that holds data.
func (m *Memory) Copy(data []byte) Block { return m.Allocate(len(data), data) }

// Bytes returns the block's content, which is not a copy.
func (b Block) Bytes() []byte { return b.guarded[:b.size:b.size] }

// Address returns a pointer to the block.
func (b Block) Address() Word {
	return Word{Pointer, uint64(uintptr(unsafe.Pointer(&b.guarded[0])))}
}

// Overrun reports whether C has written past the block's end.
func (b Block) Overrun() bool { return !bytes.Equal(b.guarded[b.size:], guard) }

// Cell is a block that holds one value, for an out-parameter.
type Cell struct {
	Block
	holds *kinds.CType
}

// NewCell returns a cell that starts with w.
func (m *Memory) NewCell(w Word) Cell {
	// Every supported platform is little-endian.
	return Cell{m.Allocate(w.Type.Width()/8, binary.LittleEndian.AppendUint64(nil, w.bits)), w.Type}
}

// NewCells returns a zeroed block, and the cells of type t that fill it.
func (m *Memory) NewCells(t *kinds.CType, count int) (Block, []Cell) {
	width := t.Width() / 8
	block, cells := m.Allocate(count*width, nil), make([]Cell, count)
	for i := range cells {
		cells[i] = Cell{Block{block.guarded[i*width:], width}, t}
	}
	return block, cells
}

// Load returns what the cell holds now.
func (c Cell) Load() Word { return wordFrom(c.holds, c.Bytes()) }

// Store puts a word of the cell's type in it.
func (c Cell) Store(w Word) { copy(c.Bytes(), binary.LittleEndian.AppendUint64(nil, w.bits)) }

// Holds returns the cell's type.
func (c Cell) Holds() *kinds.CType { return c.holds }

// Convert turns a value into an argument of type t. For text and bytes it
// also returns the block that holds them.
func (m *Memory) Convert(t *kinds.CType, v value.Value) (Word, *Block, error) {
	if t.Class == kinds.CNull || t.IsPointer() && v == nil {
		return Word{Type: t}, nil, nil
	}
	data, isData := value.Data(v)
	if text, isText := v.(string); isText && t.Class == kinds.CBase64 {
		var err error
		if data, err = value.DecodeBase64(text); err != nil {
			return Word{}, nil, err
		}
	}
	switch {
	case isData && t.IsPointer():
		block := m.Copy(data)
		return Word{t, block.Address().bits}, &block, nil
	case t.Class == kinds.CBase64, t.Class == kinds.CString && v != int64(0):
		return Word{}, nil, fmt.Errorf("%s takes text, bytes or null, not %s", t.Name, value.TypeName(v))
	}
	w, err := Number(t, v)
	return w, nil, err
}
