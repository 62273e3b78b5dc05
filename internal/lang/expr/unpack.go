package expr

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// layout is a format of Python's struct module. Native formats are those of a
// little-endian machine whose long has 64 bits.
type layout struct {
	bigEndian bool
	runs      []run
	size      int
}

// run is count values of one type, side by side.
type run struct {
	code                 rune
	offset, width, count int
}

const (
	spaces       = " \t\r\n\f"
	maxItems     = 1 << 20
	structCodes  = "xcsbB?hHiIlLqQfd"
	structWidths = "1111112244448848"
)

func parseLayout(format string) (*layout, error) {
	byteOrder := leadingRun(format, "@=<>!", 1)
	l := &layout{bigEndian: byteOrder == ">" || byteOrder == "!"}
	for rest := strings.TrimLeft(format[len(byteOrder):], spaces); rest != ""; rest = strings.TrimLeft(rest[1:], spaces) {
		r := run{count: 1}
		digits := leadingRun(rest, "0123456789", len(rest))
		if digits != "" {
			r.count, _ = strconv.Atoi(digits) // On overflow this is the largest int, which is refused below.
			rest = rest[len(digits):]
		}
		i := strings.Index(structCodes, leadingRun(rest, structCodes, 1))
		if rest == "" || rest[0] != structCodes[i] {
			return nil, fmt.Errorf("%s is not a struct format: after the byte order, it has counts and the codes %s",
				value.Repr(format), structCodes)
		}
		r.code, r.width = rune(rest[0]), int(structWidths[i]-'0')
		if byteOrder == "" || byteOrder == "@" {
			if r.code == 'l' || r.code == 'L' {
				r.width = 8
			}
			l.size += -l.size & (r.width - 1)
		}
		if r.count > maxItems || l.size > maxItems {
			return nil, fmt.Errorf("the struct format %s is too large", value.Repr(format))
		}
		if r.code == 's' {
			r.width, r.count = r.count, 1
		}
		r.offset = l.size
		l.size += r.width * r.count
		l.runs = append(l.runs, r)
	}
	return l, nil
}

func (l *layout) unpack(data []byte) (value.Value, error) {
	if len(data) != l.size {
		return nil, fmt.Errorf("the struct format needs %d bytes, and was given %d", l.size, len(data))
	}
	values := value.Tuple{}
	for _, r := range l.runs {
		for i := 0; i < r.count && r.code != 'x'; i++ {
			values = append(values, l.decode(r.code, data[r.offset+i*r.width:][:r.width]))
		}
	}
	return values, nil
}

func (l *layout) decode(code rune, field []byte) value.Value {
	if code == 'c' || code == 's' {
		return value.Bytes(field)
	}
	if !l.bigEndian {
		field = slices.Clone(field)
		slices.Reverse(field)
	}
	unsigned := new(big.Int).SetBytes(field)
	bits, spare := unsigned.Uint64(), 64-8*len(field)
	switch code {
	case '?':
		return bits != 0
	case 'f':
		return float64(math.Float32frombits(uint32(bits)))
	case 'd':
		return math.Float64frombits(bits)
	case 'b', 'h', 'i', 'l', 'q':
		return int64(bits<<spare) >> spare
	}
	return value.Integer(unsigned)
}

func leadingRun(text, set string, limit int) string {
	text = text[:min(len(text), limit)]
	return text[:len(text)-len(strings.TrimLeft(text, set))]
}
