package inputs

import (
	"hash/maphash"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Generator makes new inputs by editing examples. The same seed, space and
// examples give the same inputs.
type Generator struct {
	random   *rand.Rand
	space    Space
	examples []Args
	// texts are those of the examples, to borrow characters and pieces from.
	texts [][]rune
	// seen holds hashes, which keep a long search small.
	seen   map[uint64]bool
	hasher maphash.Seed
}

// NewGenerator returns a generator, which needs at least one Example.
func NewGenerator(space Space, seed uint64) *Generator {
	return &Generator{random: rand.New(rand.NewPCG(seed, 0)), space: space, seen: map[uint64]bool{}, hasher: maphash.MakeSeed()}
}

// Example adds an input to start from. Next never returns it.
func (g *Generator) Example(args Args) {
	g.isNew(args)
	g.examples = append(g.examples, args)
	walk(value.List(args), func(v value.Value) {
		if t, _ := textOf(v); len(t.chars) > 0 {
			g.texts = append(g.texts, t.chars)
		}
	})
}

func (g *Generator) isNew(args Args) bool {
	hash := maphash.String(g.hasher, Key(args))
	isNew := !g.seen[hash]
	g.seen[hash] = true
	return isNew
}

// Next returns an input that it has not returned before, or false if it can
// find none, as in a small space.
func (g *Generator) Next() (Args, bool) {
	const attempts = 1000
	for range attempts {
		args := pick(g, g.examples)
		for edits := 1 + g.smallNumber(6); edits > 0 && len(args) > 0; edits-- {
			if edited := g.edit(args); g.space.Contains(edited) {
				args = edited
			}
		}
		if g.space.Contains(args) && g.isNew(args) {
			return args, true
		}
	}
	return nil, false
}

func pick[T any](g *Generator, choices []T) T { return choices[g.random.IntN(len(choices))] }

func (g *Generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// smallNumber is below limit, and more often near 0.
func (g *Generator) smallNumber(limit int) int { return g.random.IntN(1 + g.random.IntN(limit)) }

func (g *Generator) edit(args Args) Args {
	index := g.random.IntN(len(args))
	switch other := pick(g, g.examples); {
	case g.oneIn(12) && index < len(other):
		return replaced(args, index, other[index])
	case g.oneIn(24):
		return replaced(args, index, pick(g, args))
	case g.oneIn(5) && len(args) > 1:
		return g.editTogether(args, index)
	}
	return replaced(args, index, g.editValue(args[index], g.space.param(index)))
}

// editTogether keeps arguments related, as a pattern is to its subject, by
// making one change to all of them.
func (g *Generator) editTogether(args Args, index int) Args {
	t, _ := textOf(args[index])
	piece, atStart := g.piece(g.space.param(index)), g.oneIn(2)
	if len(t.chars) > 0 && len(piece) > 0 && g.oneIn(2) {
		return substituted(args, pick(g, t.chars), piece[0])
	}
	return mapTexts(args, func(chars []rune) []rune {
		if atStart {
			return slices.Concat(piece, chars)
		}
		return slices.Concat(chars, piece)
	})
}

func (g *Generator) editValue(v value.Value, p Param) value.Value {
	if t, isText := textOf(v); isText {
		return g.editText(t, p)
	}
	if n, isInteger := value.BigInt(v); isInteger {
		return value.Integer(g.editInteger(n, p))
	}
	if items, isList := value.Items(v); isList {
		return like(v, g.editItems(items, p))
	}
	switch v := v.(type) {
	case bool:
		return !v
	case float64:
		return pick(g, []float64{-v, v * 2, v / 2, v * 10, v / 10, v + 1, v - 1, math.Trunc(v) + 0.5,
			math.Nextafter(v, math.Inf(1)), 0, 0.1, 1e-7, 1e16, g.random.NormFloat64() * 100})
	case *value.Map:
		return g.editMap(v)
	}
	return v
}

// edges are the sizes at which a counter gains a digit or leaves its type.
var edges = []int{2, 3, 4, 8, 10, 16, 32, 64, 100, 128, 256}

func (g *Generator) editText(t text, p Param) value.Value {
	start := g.random.IntN(len(t.chars) + 1)
	end := min(start+1+g.smallNumber(8), len(t.chars))
	before, middle, after := t.chars[:start], t.chars[start:end], t.chars[end:]
	switch choice := g.random.IntN(16); {
	case choice < 3:
		return t.with(before, after)
	case choice < 6:
		return t.with(before, g.piece(p), after)
	case choice < 7:
		return t.with(before)
	case choice < 8 && len(t.chars) < longest/2:
		return t.with(before, middle, middle, after)
	case choice < 9 && len(middle) > 0 && len(t.chars) < longest/2:
		return t.with(before, slices.Repeat(middle[:1], edges[g.smallNumber(len(edges))]+g.random.IntN(3)-1), after)
	case choice < 10 && len(middle) > 0:
		return t.with(before, []rune{unicode.SimpleFold(middle[0])}, middle[1:], after)
	case choice < 11 && t.isBytes:
		return t.with(before, []rune{pick(g, []rune{0, 0x7f, 0x80, 0xff, g.random.Int32N(0x100)})}, middle, after)
	}
	return t.with(before, g.piece(p), middle, after)
}

// unusual has no zero byte, which a C string or a command line cannot hold. That
// is tried only where an example or an alphabet has it.
var unusual = []rune(" \t\n\r\x01\x7f\u00a0éÉßİ\u0301\u2028٣中\ufeff😀")

// piece returns a few characters to insert: mostly from the examples, which
// know the function's syntax.
func (g *Generator) piece(p Param) []rune {
	if len(g.texts) > 0 && !g.oneIn(4) {
		chars := pick(g, g.texts)
		start := g.random.IntN(len(chars))
		return chars[start:min(start+1+g.smallNumber(6), len(chars))]
	}
	switch {
	case p.Alphabet != "":
		return []rune{pick(g, []rune(p.Alphabet))}
	case g.oneIn(3):
		return []rune{pick(g, unusual)}
	}
	return []rune{' ' + g.random.Int32N('~'-' '+1)}
}

func (g *Generator) editInteger(n *big.Int, p Param) *big.Int {
	near := func(centre *big.Int) *big.Int { return new(big.Int).Add(centre, big.NewInt(g.random.Int64N(3)-1)) }
	power := func(base int64, limit int) *big.Int {
		return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(g.smallNumber(limit))), nil)
	}
	switch choice := g.random.IntN(10); {
	case choice < 1 && p.Min != nil:
		return near(p.Min)
	case choice < 2 && p.Max != nil:
		return near(p.Max)
	case choice < 5 && p.Min != nil && p.Max != nil:
		width := new(big.Int).Sub(p.Max, p.Min)
		offset := new(big.Int).Mul(width.Add(width, big.NewInt(1)), new(big.Int).SetUint64(g.random.Uint64()))
		return offset.Add(offset.Rsh(offset, 64), p.Min)
	}
	return pick(g, []*big.Int{
		near(n), near(big.NewInt(0)), near(power(2, 65)), near(power(10, 19)), new(big.Int).Neg(n), new(big.Int).Rsh(n, 1),
		new(big.Int).Add(n, big.NewInt(g.random.Int64N(201)-100)), new(big.Int).Mul(big.NewInt(1+g.random.Int64N(99)), power(10, 6)),
	})
}

func (g *Generator) editItems(items []value.Value, p Param) []value.Value {
	if len(items) == 0 {
		if item := p.simplestItem(); item != nil {
			return []value.Value{g.editValue(item, p)}
		}
		return items
	}
	index := g.random.IntN(len(items))
	switch choice := g.random.IntN(8); {
	case choice < 1:
		return slices.Delete(slices.Clone(items), index, index+1)
	case choice < 2 && len(items) < longest:
		return slices.Insert(slices.Clone(items), index, pick(g, items))
	case choice < 4 && len(items) < longest:
		return slices.Insert(slices.Clone(items), g.random.IntN(len(items)+1), g.editValue(items[index], p))
	case choice < 5:
		other := g.random.IntN(len(items))
		return replaced(replaced(items, index, items[other]), other, items[index])
	}
	return replaced(items, index, g.editValue(items[index], p))
}

func (g *Generator) editMap(m *value.Map) *value.Map {
	if m.Len() == 0 {
		return m
	}
	var keys []string
	for key := range m.All() {
		keys = append(keys, key)
	}
	key, edited := pick(g, keys), m.Clone()
	switch g.random.IntN(6) {
	case 0:
		return without(m, key)
	case 1:
		edited.Set(g.editValue(key, Param{}).(string), m.Get(key))
	default:
		edited.Set(key, g.editValue(m.Get(key), Param{}))
	}
	return edited
}

// mapTexts edits every text in the arguments and their lists.
func mapTexts(args Args, edit func([]rune) []rune) Args {
	edited := slices.Clone(args)
	for i, arg := range args {
		if t, isText := textOf(arg); isText {
			edited[i] = t.with(edit(t.chars))
		} else if items, isList := value.Items(arg); isList {
			edited[i] = like(arg, mapTexts(items, edit))
		}
	}
	return edited
}

// substituted puts one character in the place of another, everywhere.
func substituted(args Args, from, to rune) Args {
	return mapTexts(args, func(chars []rune) []rune {
		for i, r := range chars {
			if r == from {
				chars[i] = to
			}
		}
		return chars
	})
}
