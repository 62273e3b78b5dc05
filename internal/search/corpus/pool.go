package corpus

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// pool makes each input of a search from the examples, and from those earlier
// inputs that made a library do something new.
type pool struct {
	*generate.Generator
	random *rand.Rand
	space  types.Space
	// examples come first in kept.
	kept     []generate.Args
	examples int
	// pioneers reached code that no example does.
	pioneers []generate.Args
	// neighbours are those still to try of some examples and pioneers, and waiting the ones whose turn has not come.
	neighbours [][]generate.Args
	waiting    []generate.Args
	turns      int
	// made holds hashes, which keep a long search small.
	made       map[uint64]bool
	hasher     maphash.Seed
	behaviours map[string]bool
	// counts has a bit for each order of magnitude of a spot's count.
	counts map[spot]uint8
}

type spot struct {
	library               *library
	file                  string
	function, line, block int
}

func newPool(space types.Space, seed uint64, examples []generate.Args) *pool {
	p := &pool{random: rand.New(rand.NewPCG(seed, 0)), space: space, kept: slices.Clone(examples), examples: len(examples),
		waiting: slices.Clone(examples),
		made:    map[uint64]bool{}, hasher: maphash.MakeSeed(), behaviours: map[string]bool{}, counts: map[spot]uint8{}}
	p.Generator = generate.New(space, p.random)
	for _, example := range examples {
		p.Words.Add(example...)
	}
	p.random.Shuffle(len(examples), func(i, j int) { p.waiting[i], p.waiting[j] = p.waiting[j], p.waiting[i] })
	return p
}

// isNew also notes the input, so that it is new only once.
func (p *pool) isNew(args generate.Args) bool {
	hash := maphash.String(p.hasher, generate.Key(args))
	isNew := !p.made[hash]
	p.made[hash] = true
	return isNew
}

// next returns a new input, or false if it finds none, as in a small space.
func (p *pool) next() (generate.Args, bool) {
	const attempts = 1000
	for range attempts {
		args := p.pick()
		if p.random.IntN(3) == 0 && len(p.waiting)+len(p.neighbours) > 0 {
			args = p.neighbour(args)
		} else if p.space.IsDeclared() && p.random.IntN(8) == 0 {
			if fresh, ok := p.Random(); ok {
				args = fresh
			}
		} else {
			for edits := 1 + p.random.IntN(1+p.random.IntN(5)); edits > 0; edits-- {
				args = p.Mutate(args, p.pick())
			}
		}
		if p.space.Contains(args) && p.isNew(args) {
			return args, true
		}
	}
	return nil, false
}

// neighbour takes from a few inputs in turn. Each gives its best first, and so
// makes way after a while for one that waits.
func (p *pool) neighbour(fallback generate.Args) generate.Args {
	const atOnce, turnsEach = 8, 200
	if p.turns++; len(p.waiting) > 0 && len(p.neighbours) == atOnce && p.turns%turnsEach == 0 {
		p.neighbours = p.neighbours[1:]
	}
	if len(p.waiting) > 0 && len(p.neighbours) < atOnce {
		p.neighbours, p.waiting = append(p.neighbours, p.Neighbours(p.waiting[0])), p.waiting[1:]
	}
	i := p.turns % len(p.neighbours)
	if len(p.neighbours[i]) == 0 {
		p.neighbours = slices.Delete(p.neighbours, i, i+1)
		return fallback
	}
	args := p.neighbours[i][0]
	p.neighbours[i] = p.neighbours[i][1:]
	return args
}

// pick favours the examples, then new code, then what is small: an edit of a large input seldom meets the part that matters.
func (p *pool) pick() generate.Args {
	from := p.kept
	switch choice := p.random.IntN(3); {
	case choice == 0:
		return p.kept[p.random.IntN(p.examples)]
	case choice == 1 && len(p.pioneers) > 0:
		from = p.pioneers
	}
	return slices.MinFunc([]generate.Args{from[p.random.IntN(len(from))], from[p.random.IntN(len(from))]},
		func(a, b generate.Args) int { return generate.SizeOf(a).Parts - generate.SizeOf(b).Parts })
}

// novelty is what some coverage adds to that of the pool.
type novelty int

const (
	nothingNew novelty = iota
	newCount
	newCode
)

// weigh takes in the constants of what ran. If it is settled, the pool notes the coverage too.
func (p *pool) weigh(l *library, reached []reach.Function, isSettled bool) (found novelty) {
	for _, f := range reached {
		p.Words.Add(f.Words...)
		for _, s := range f.Spots {
			at, bit := spot{l, f.File, f.Line, s.Line, s.Branch}, uint8(1)<<min(bits.Len(uint(s.Count)), 7)
			switch before := p.counts[at]; {
			case s.Count > 0 && before <= 1, s.Count == 0 && s.Branch != 0 && before == 0:
				found = newCode // A block that is first seen to be skipped is a branch as well.
			case isSettled && before&bit == 0:
				found = max(found, newCount)
			}
			if isSettled {
				p.counts[at] |= bit
			}
		}
	}
	return found
}

// keep adds an input that reached new code, or drew a new kind of answer from the oracle.
func (p *pool) keep(args generate.Args, found novelty, oracle runtime.Answer) {
	if kind := oracle.Outcome().Kind; kind == "" || kind == outcome.Crashes {
		return
	}
	if p.isNewBehaviour(oracle) || found != nothingNew {
		p.kept = append(p.kept, args)
	}
	if found == newCode {
		p.pioneers, p.waiting = append(p.pioneers, args), append(p.waiting, args)
	}
}

// isNewBehaviour looks for another message, or a result of another type or size.
// That is all there is to go by in C and in commands.
func (p *pool) isNewBehaviour(answer runtime.Answer) bool {
	const mostBehaviours, mostLetters = 256, 40
	if len(p.behaviours) == mostBehaviours {
		return false
	}
	// Quotes and digits mostly repeat the input.
	observed, message := answer.Outcome(), answer.Message
	if quote := strings.IndexAny(message, "'\"`"); quote >= 0 {
		message = message[:quote]
	}
	if parts := strings.SplitN(message, ": ", 3); len(parts) == 3 {
		message = parts[0] + parts[1]
	}
	letters := slices.DeleteFunc([]rune(message), func(r rune) bool { return !unicode.IsLetter(r) })
	behaviour := fmt.Sprintf("%s %T %s %d", observed.Kind, observed.Value, string(letters[:min(len(letters), mostLetters)]),
		bits.Len(uint(len(value.JSON(observed.Value)))))
	isNew := !p.behaviours[behaviour]
	p.behaviours[behaviour] = true
	return isNew
}
