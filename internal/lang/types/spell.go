package types

import (
	"iter"
	"math"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// speller generates texts that satisfy a type's pattern, alphabet and lengths together, by walking the pattern's
// automaton. It ignores anchors and word boundaries, so its texts must still be tested against the type.
type speller struct {
	t       *Type
	program *syntax.Prog
	// alphabet is the type's, sorted.
	alphabet []rune
	// steps has, for each state, the instructions that can read the next character.
	steps [][]*syntax.Inst
	// cost[n*len(steps)+state] is the fewest bytes that lead from state to a match through at least n more characters.
	cost []int32
}

const (
	noMatch = math.MaxInt32 / 2
	// mostSpellingWork bounds the steps of an automaton times the type's `min_len`.
	mostSpellingWork = 1 << 24
)

var anyText, _ = syntax.Parse(`(?s).*`, syntax.Perl)

// newSpeller returns nil if the automaton is too large.
func newSpeller(t *Type) *speller {
	tree := anyText
	if t.Pattern != nil {
		tree = t.Pattern.Syntax
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst)*len(program.Inst) > 4*mostSpellingWork {
		return nil
	}
	states := len(program.Inst)
	s := &speller{t: t, program: program, alphabet: slices.Compact(slices.Sorted(slices.Values(t.Alphabet))),
		steps: make([][]*syntax.Inst, states), cost: make([]int32, states)}
	narrowest, work := map[*syntax.Inst]int32{}, states
	for state := range program.Inst {
		s.cost[state] = noMatch
		s.follow(state, uint32(state), make([]bool, states))
		for _, step := range s.steps[state] {
			if narrowest[step] == 0 {
				narrowest[step] = s.narrowest(step)
			}
		}
		work += len(s.steps[state])
		if work > mostSpellingWork/(t.MinLen+1) {
			return nil
		}
	}
	cheapest := func(state int, after []int32) int32 {
		least := int32(noMatch)
		for _, step := range s.steps[state] {
			least = min(least, narrowest[step]+after[step.Out])
		}
		return least
	}
	for changed := true; changed; {
		changed = false
		for state := states - 1; state >= 0; state-- {
			least := min(s.cost[state], cheapest(state, s.cost))
			changed, s.cost[state] = changed || least < s.cost[state], least
		}
	}
	for n := range t.MinLen {
		for state := range states {
			s.cost = append(s.cost, cheapest(state, s.cost[n*states:]))
		}
	}
	return s
}

// follow records the instructions that a state reaches without reading a character.
func (s *speller) follow(state int, at uint32, seen []bool) {
	if seen[at] {
		return
	}
	seen[at] = true
	inst := &s.program.Inst[at]
	switch inst.Op {
	case syntax.InstFail:
	case syntax.InstMatch:
		s.cost[state] = 0
	case syntax.InstAlt, syntax.InstAltMatch:
		s.follow(state, inst.Out, seen)
		s.follow(state, inst.Arg, seen)
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		s.follow(state, inst.Out, seen)
	default:
		s.steps[state] = append(s.steps[state], inst)
	}
}

// characters yields, in order, those that a step reads and the type allows.
func (s *speller) characters(step *syntax.Inst) iter.Seq[rune] {
	ranges, last := step.Rune, rune(unicode.MaxRune)
	if s.t.Kind == Bytes {
		last = 0xff
	}
	if len(ranges) == 1 || s.alphabet != nil {
		candidates := s.alphabet
		if candidates == nil {
			candidates = bothCases(ranges[0])
		}
		ranges = nil
		for _, r := range candidates {
			if step.MatchRune(r) {
				ranges = append(ranges, r, r)
			}
		}
	}
	return func(yield func(rune) bool) {
		for ends := range slices.Chunk(ranges, 2) {
			for r := ends[0]; r <= min(ends[1], last); r++ {
				if utf8.ValidRune(r) && !yield(r) {
					return
				}
			}
		}
	}
}

func bothCases(r rune) []rune {
	all := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		all = append(all, other)
	}
	slices.Sort(all)
	return all
}

func (s *speller) narrowest(step *syntax.Inst) int32 {
	for r := range s.characters(step) {
		return int32(s.width(r))
	}
	return noMatch
}

func (s *speller) width(r rune) int {
	if s.t.Kind == Bytes {
		return 1
	}
	return utf8.RuneLen(r)
}

// prefix is the start of a text, and the state that it leads to.
type prefix struct {
	data       []byte
	characters int
	state      int
}

func (s *speller) start() prefix { return prefix{state: s.program.Start} }

// rest is the fewest bytes that complete a text of so many characters.
func (s *speller) rest(characters, state int) int {
	return int(s.cost[max(s.t.MinLen-characters, 0)*len(s.steps)+state])
}

// longer yields each next character, with the state after it, from which p can still be completed within most bytes.
func (s *speller) longer(p prefix, most int) iter.Seq2[rune, int] {
	return func(yield func(rune, int) bool) {
		for _, step := range s.steps[p.state] {
			room := min(most, noMatch-1) - len(p.data) - s.rest(p.characters+1, int(step.Out))
			for r := range s.characters(step) {
				if s.width(r) > room {
					break
				}
				if !yield(r, int(step.Out)) {
					return
				}
			}
		}
	}
}

// with extends p by one character. It reuses p's bytes, so only the latest extension of p is valid.
func (s *speller) with(p prefix, r rune, state int) prefix {
	if s.t.Kind == Bytes {
		return prefix{append(p.data, byte(r)), p.characters + 1, state}
	}
	return prefix{utf8.AppendRune(p.data, r), p.characters + 1, state}
}

func (s *speller) text(p prefix) value.Value {
	if s.t.Kind == Bytes {
		return append(value.Bytes{}, p.data...)
	}
	return string(p.data)
}

// Spell generates a short random text of a Str or Bytes type. It is for types that a purely random text would seldom
// satisfy.
func (t *Type) Spell(random *rand.Rand) (value.Value, bool) {
	const slack, choices = 16, 128
	s := newSpeller(t)
	if s == nil {
		return nil, false
	}
	p := s.start()
	most := min(t.MaxLen, s.rest(0, p.state)+random.IntN(slack))
	for s.rest(p.characters, p.state) > 0 || random.IntN(slack) > 0 {
		next, state, count := rune(0), 0, 0
		for r, after := range s.longer(p, most) {
			count++
			if random.IntN(count) == 0 {
				next, state = r, after
			}
			if count == choices {
				break
			}
		}
		if count == 0 {
			break
		}
		p = s.with(p, next, state)
	}
	made := s.text(p)
	return made, t.Contains(made)
}
