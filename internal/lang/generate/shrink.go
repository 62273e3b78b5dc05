package generate

import (
	"cmp"
	"hash/maphash"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Shrink returns the simplest input that it can reach from args while a
// property holds. It stays in the space, if args is in it.
func Shrink(space types.Space, args Args, holds func(Args) bool) Args {
	args, _ = Shrinker{Space: space}.Shrink(args, func(batch []Args) (int, error) { return slices.IndexFunc(batch, holds), nil })
	return args
}

// Shrinker is Shrink with its choices.
type Shrinker struct {
	Space types.Space
	// Batch is how many candidates are offered at a time, so that they can go to a worker together.
	Batch int
	// Quick only cuts text and collections, in one pass.
	Quick bool
}

// Shrink asks firstThatHolds for the index of a candidate, or -1. On an error,
// the result is the simplest input so far.
func (s Shrinker) Shrink(args Args, firstThatHolds func([]Args) (int, error)) (Args, error) {
	run := shrinking{Shrinker: s, args: args, size: SizeOf(args), ask: firstThatHolds,
		isBound: s.Space.Contains(args), refused: map[uint64]bool{}, hasher: maphash.MakeSeed()}
	for {
		before := run.size
		run.everyPart(func(p part) iter.Seq[value.Value] { return shorter(p.v, run.shortest(p), !s.Quick) })
		if s.Quick {
			break
		}
		run.everyPart(withoutRecords)
		run.everyPart(plainer)
		for _, pass := range []func(Args) iter.Seq[Args]{substitutions, renumberings, cutTogether} {
			run.repeat(func() iter.Seq[Args] { return pass(run.args) })
		}
		if run.size.Compare(before) == 0 {
			run.everyPart(rewritten)
		}
		if run.size.Compare(before) == 0 {
			break
		}
	}
	return run.args, run.err
}

type shrinking struct {
	Shrinker
	args    Args
	size    Size
	ask     func([]Args) (int, error)
	err     error
	isBound bool
	refused map[uint64]bool
	hasher  maphash.Seed
	// idle counts the work since the caller was last asked, and so last able to stop the shrinking.
	idle int
}

// mostIdle ends the shrinking of a large input for which next to no candidate is simpler and within its type.
const mostIdle = 1 << 22

func (s *shrinking) isOver() bool { return s.err != nil || s.idle > mostIdle }

// shortest is the least length that a part may be cut to.
func (s *shrinking) shortest(p part) int {
	if !s.isBound {
		return 0
	}
	return p.t.Resolved().MinLen
}

// repeat takes the first candidate that holds, for as long as one does.
func (s *shrinking) repeat(candidates func() iter.Seq[Args]) {
	for improved := true; improved && !s.isOver(); {
		improved = s.improve(candidates())
	}
}

func (s *shrinking) improve(candidates iter.Seq[Args]) bool {
	var batch []Args
	var hashes []uint64
	offer := func() bool {
		var index int
		s.idle = 0
		index, s.err = s.ask(batch)
		if s.err != nil {
			return true
		}
		for i, hash := range hashes {
			if i == index {
				s.args, s.size = batch[i], SizeOf(batch[i])
				return true
			}
			s.refused[hash] = true
		}
		batch, hashes = nil, nil
		return false
	}
	for candidate := range candidates {
		s.idle += s.size.Parts
		if s.isOver() {
			break
		}
		hash := maphash.String(s.hasher, Key(candidate))
		if s.refused[hash] || slices.Contains(hashes, hash) || SizeOf(candidate).Compare(s.size) >= 0 ||
			s.isBound && !s.Space.Contains(candidate) {
			continue
		}
		batch, hashes = append(batch, candidate), append(hashes, hash)
		if len(batch) >= s.Batch && offer() {
			return true
		}
	}
	return len(batch) > 0 && offer()
}

// everyPart simplifies each part as far as it goes, the outer before the inner.
func (s *shrinking) everyPart(simpler func(part) iter.Seq[value.Value]) {
	var visit func(path []int)
	visit = func(path []int) {
		s.idle += s.size.Parts
		if s.isOver() {
			return
		}
		s.repeat(func() iter.Seq[Args] {
			return func(yield func(Args) bool) {
				p := partAt(s.Space, s.args, path)
				simpler(p)(func(v value.Value) bool { return yield(p.put(v)) })
			}
		})
		for i := range entriesOf(partAt(s.Space, s.args, path).v) {
			visit(append(path, i))
		}
	}
	for i := range s.args {
		visit([]int{i})
	}
}

// Size orders inputs: fewer parts first, then plainer ones from the left.
type Size struct {
	// Parts counts values and characters.
	Parts int
	ranks []float64
}

// Compare returns a negative number if s is the simpler.
func (s Size) Compare(other Size) int {
	return cmp.Or(cmp.Compare(s.Parts, other.Parts), slices.Compare(s.ranks, other.ranks))
}

// plainest are the characters that shrinking tries in the place of others.
const plainest = "abc01A "

// SizeOf measures an input.
func SizeOf(args Args) (size Size) {
	Walk(args, func(v value.Value) {
		chars := types.Characters(v)
		size.Parts += 1 + len(chars)
		for _, r := range chars {
			size.ranks = append(size.ranks, float64(rank(r)))
		}
		switch number, isNumber := value.Float(v); {
		case v == true:
			size.ranks = append(size.ranks, 1)
		case v == nil:
			size.ranks = append(size.ranks, -1)
		case !isNumber:
			size.ranks = append(size.ranks, 0)
		case math.IsNaN(number):
			size.Parts += 2
		case math.IsInf(number, 0):
			size.Parts++
			fallthrough
		default:
			size.ranks = append(size.ranks, numberRanks(v, number)...)
		}
	})
	return size
}

// numberRanks puts few digits before many, small before large, and positive before negative.
func numberRanks(v value.Value, number float64) []float64 {
	digits, lowBits, sign := 0, 0.0, 0.0
	n, isInteger := value.BigInt(v)
	if isInteger && n.Sign() != 0 {
		lowBits = float64(n.Bits()[0] & math.MaxUint32) // These tell apart what rounds to one float.
	} else if !isInteger && (number != math.Trunc(number) || math.Abs(number) > 1<<53) {
		digits = strings.IndexByte(strconv.FormatFloat(math.Abs(number), 'e', -1, 64)+"e", 'e')
	}
	if math.Signbit(number) {
		sign = 1
	}
	if digits > 0 {
		return []float64{float64(digits), math.Abs(math.Log(math.Abs(number))), 0, sign}
	}
	return []float64{0, math.Abs(number), lowBits, sign}
}

func rank(r rune) int {
	i := strings.IndexRune(plainest, r)
	if i >= 0 {
		return i
	}
	if r < ' ' {
		r += unicode.MaxASCII // A reader sees these least well.
	}
	return len(plainest) + int(r)
}
