package generate

import (
	"cmp"
	"math/big"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func (g *Generator) makeText(t *types.Type, isPlain bool) (value.Value, bool) {
	for attempt, before := 0, g.made; attempt < attempts && g.made-before < large; attempt++ {
		made := text{isBytes: t.Kind == types.Bytes}
		switch isPlain := isPlain && attempt == 0; {
		case t.Pattern != nil:
			made.chars = g.matching(nil, t.Pattern.Syntax, t, isPlain)
		case isPlain:
			made.chars = slices.Repeat(append(slices.Clip(t.Alphabet), 'a')[:1], t.MinLen)
		default:
			for length := g.length(t); len(made.chars) < length; {
				piece := g.piece(t, made.isBytes)
				if attempt == 0 && len(piece) <= length-len(made.chars)+8 {
					made.chars = append(made.chars, piece...)
				} else {
					made.chars = append(made.chars, g.character(t, made.isBytes, attempt > 1))
				}
			}
		}
		g.made += len(made.chars)
		v := fit(made.with(made.chars), t)
		if t.Contains(v) {
			return v, true
		}
	}
	g.made += t.Least()
	return t.Spell(g.random)
}

// fit drops what a type's alphabet and length do not allow.
func fit(v value.Value, t *types.Type) value.Value {
	if t.Alphabet != nil {
		made, _ := textOf(v)
		v = made.with(slices.DeleteFunc(made.chars, func(r rune) bool { return !t.Allows(r) }))
	}
	most := mostOf(t)
	if data, isBytes := v.(value.Bytes); isBytes {
		return data[:min(len(data), most)]
	}
	chars := v.(string)
	for most < len(chars) && !utf8.RuneStart(chars[most]) {
		most--
	}
	return chars[:min(len(chars), most)]
}

func (g *Generator) character(t *types.Type, isBytes, isNarrow bool) rune {
	switch choice := g.random.IntN(8); {
	case t.Alphabet != nil:
		return pick(g, t.Alphabet)
	case choice < 1 && isBytes:
		return pick(g, []rune{0, 1, 0x7f, 0x80, 0xff})
	case choice < 4 && isBytes:
		return g.random.Int32N(0x100)
	case choice < 2 && !isNarrow:
		return pick(g, unusual)
	case choice < 3:
		return pick(g, []rune("abA01 "))
	}
	return ' ' + g.random.Int32N('~'-' '+1)
}

// piece returns a few characters to insert: mostly from the words, which know the function's syntax.
func (g *Generator) piece(t *types.Type, isBytes bool) []rune {
	switch choice, words := g.random.IntN(16), g.Words; {
	case choice < 4 && len(words.tokens) > 0:
		return pick(g, words.tokens)
	case choice < 6 && len(words.texts) > 0:
		chars := pick(g, words.texts)
		start := g.random.IntN(len(chars))
		return chars[start:min(start+1+g.smallNumber(6), len(chars))]
	case choice < 8 && len(words.texts) > 0:
		return pick(g, words.texts)
	case choice >= 13 && words.HasPatterns() && !isBytes:
		return []rune(cmp.Or(g.Sample(false), " "))
	case choice == 8 && t.Alphabet == nil:
		return []rune(pick(g, pick(g, [][]string{specialNames, specialWords, specialWords, specialWords})))
	case choice == 9 && isBytes:
		n, ok := g.wordInteger()
		if ok && n.Sign() >= 0 && n.BitLen() <= 64 {
			return types.Characters(value.Bytes(n.FillBytes(make([]byte, max(1, (n.BitLen()+7)/8)))))
		}
	case choice == 9:
		return g.numeral(nil)
	}
	return []rune{g.character(t, isBytes, false)}
}

// numeral returns digits to stand for others: a neighbour, a boundary, or any of the same width.
func (g *Generator) numeral(digits []rune) []rune {
	n, _ := new(big.Int).SetString("0"+string(digits), 10)
	switch choice := g.random.IntN(10); {
	case choice < 3:
		n.Add(n, big.NewInt(pick(g, []int64{-1, 1, -1, 1, -2, 2})))
	case choice < 4:
		return slices.Concat([]rune{'0'}, digits)
	case choice < 5:
		n.SetInt64(int64(g.random.IntN(13)))
	case choice < 6:
		n.Mod(big.NewInt(g.random.Int64()), power(10, max(1, min(len(digits), 18))))
	case choice < 7:
		n.SetInt64(pick(g, []int64{0, 12, 24, 29, 31, 60, 100, 256, 1000, 1900, 2000, 2100, 65536}))
		n = g.near(n)
	default:
		n, _ = value.BigInt(g.integer(anything))
	}
	numeral := new(big.Int).Abs(n).String()
	if len(numeral) < len(digits) && !g.oneIn(3) {
		numeral = strings.Repeat("0", len(digits)-len(numeral)) + numeral
	}
	return []rune(numeral)
}

// span picks a stretch of text, which is often whole tokens.
func (g *Generator) span(chars []rune) (start, end int) {
	if len(chars) == 0 || g.oneIn(2) {
		start = g.random.IntN(len(chars) + 1)
		return start, min(start+1+g.smallNumber(8), len(chars))
	}
	tokens := tokensOf(chars)
	first := g.random.IntN(len(tokens))
	for i, token := range tokens[:min(first+1+g.smallNumber(4), len(tokens))] {
		end += len(token)
		if i < first {
			start = end
		}
	}
	return start, end
}

// editText makes one edit, perhaps with a part of other.
func (g *Generator) editText(old text, t *types.Type, other []rune) value.Value {
	start, end := g.span(old.chars)
	before, middle, after := old.chars[:start], old.chars[start:end], old.chars[end:]
	piece := g.piece(t, old.isBytes)
	from, to := g.span(other)
	switch choice := g.random.IntN(32); {
	case choice >= 30:
		return old.with(g.swapWord(old.chars))
	case choice >= 28:
		return old.with(g.crossOver(old.chars, other))
	case choice < 3:
		return old.with(before, after)
	case choice < 7:
		return old.with(before, piece, after)
	case choice < 8:
		return old.with(pick(g, [][]rune{before, old.chars[:end], after, middle}))
	case choice < 10:
		return old.with(before, middle, middle, after)
	case choice < 11 && len(middle) > 0:
		unit := pick(g, [][]rune{middle[:1], middle})
		return old.with(before, slices.Repeat(unit, pick(g, []int{g.nearEdge(), g.nearEdge(), g.length(t)/len(unit) + 1})), after)
	case choice < 12 && len(middle) > 0:
		return old.with(before, pick(g, [][]rune{[]rune(strings.ToUpper(string(middle))), {unicode.SimpleFold(middle[0])}}), after)
	case choice < 16 && slices.ContainsFunc(old.chars, isDigit):
		return g.editNumeral(old)
	case choice < 17 && len(middle) > 0:
		return old.with(before, []rune{g.neighbour(middle[0], old.isBytes)}, middle[1:], after)
	case choice < 18:
		pair := []rune(pick(g, pairs))
		return old.with(before, pair[:1], pick(g, [][]rune{nil, middle}), pair[1:], after)
	case choice < 19:
		return old.with(before, other[from:])
	case choice < 21:
		return old.with(before, pick(g, [][]rune{other[from:to], other[from:to], other}), pick(g, [][]rune{nil, middle}), after)
	case choice < 23:
		return old.with(old.chars, pick(g, [][]rune{piece, middle, other[from:to]}))
	case choice < 24:
		return old.with(piece, old.chars)
	}
	return old.with(before, piece, middle, after)
}

// crossOver ends a text as another does, from some characters on that both have, which are often the start of a record.
func (g *Generator) crossOver(chars, other []rune) []rune {
	const tries, longestShared = 8, 4
	for range min(tries, len(other)) {
		tail := other[g.random.IntN(len(other)):]
		at := indexFrom(chars, tail[:min(len(tail), 1+g.random.IntN(longestShared))], g.random.IntN(len(chars)+1))
		if at >= 0 {
			return slices.Concat(chars[:at], tail)
		}
	}
	return slices.Concat(chars, other)
}

// swapWord replaces one of the words, where the text has it, with another.
func (g *Generator) swapWord(chars []rune) []rune {
	const tries = 40
	start := g.random.IntN(len(chars) + 1)
	for range min(tries, 4*len(g.Words.texts)) {
		word := pick(g, g.Words.texts)
		at := indexFrom(chars, word, start)
		if at >= 0 {
			return slices.Concat(chars[:at], pick(g, g.Words.texts), chars[at+len(word):])
		}
		start = g.random.IntN(start + 1)
	}
	return slices.Concat(chars, chars[start:])
}

func indexFrom(chars, part []rune, start int) int {
	for at := start; at+len(part) <= len(chars); at++ {
		if slices.Equal(chars[at:at+len(part)], part) {
			return at
		}
	}
	return -1
}

// neighbour finds the ends of a range of characters, and the flags in a byte.
func (g *Generator) neighbour(r rune, isByte bool) rune {
	if isByte {
		return pick(g, []rune{r + 1, r - 1, r ^ 1<<g.random.IntN(8)}) & 0xff
	}
	next := r + pick(g, []rune{-1, 1})
	if next > 0 && utf8.ValidRune(next) {
		return next
	}
	return r
}

func (g *Generator) editNumeral(old text) value.Value {
	tokens := tokensOf(old.chars)
	for {
		i := g.random.IntN(len(tokens))
		if isDigit(tokens[i][0]) {
			return old.with(replaced(tokens, i, g.numeral(tokens[i]))...)
		}
	}
}

// matching appends text that the pattern matches, as far as anchors let it.
func (g *Generator) matching(chars []rune, pattern *syntax.Regexp, t *types.Type, isPlain bool) []rune {
	least, most := 1, 1
	switch pattern.Op {
	case syntax.OpLiteral:
		for _, r := range pattern.Rune {
			if pattern.Flags&syntax.FoldCase != 0 && g.oneIn(2) {
				r = unicode.SimpleFold(r)
			}
			chars = append(chars, r)
		}
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return append(chars, g.inClass(pattern.Rune, t, isPlain))
	case syntax.OpAlternate:
		if isPlain {
			return g.matching(chars, pattern.Sub[0], t, true)
		}
		return g.matching(chars, pick(g, pattern.Sub), t, false)
	case syntax.OpStar:
		least, most = 0, -1
	case syntax.OpPlus:
		most = -1
	case syntax.OpQuest:
		least = 0
	case syntax.OpRepeat:
		least, most = pattern.Min, pattern.Max
	}
	switch {
	case isPlain:
	case g.isTame && (most < 0 || most > least+3):
		least += pick(g, []int{0, 0, 1, 1, 2})
	case most < 0:
		least += g.smallNumber(8 + 2*t.MinLen)
	default:
		least += g.random.IntN(most - least + 1)
	}
	// A repeat of what may be empty adds nothing to the text, so each turn counts as work too.
	for before := g.made; least > 0 && len(chars) <= mostOf(t) && g.made-before < large; least-- {
		g.made += min(len(pattern.Sub), 1)
		for _, part := range pattern.Sub {
			chars = g.matching(chars, part, t, isPlain)
		}
	}
	return chars
}

// inClass picks from ranges, which are pairs of ends; with none, any character does.
func (g *Generator) inClass(ranges []rune, t *types.Type, isPlain bool) rune {
	has := func(r rune) bool {
		for ends := range slices.Chunk(ranges, 2) {
			if ends[0] <= r && r <= ends[1] {
				return t.Allows(r)
			}
		}
		return len(ranges) == 0 && t.Allows(r)
	}
	i := strings.IndexFunc(plainest, has)
	if isPlain && i >= 0 {
		return rune(plainest[i])
	}
	for try := 0; g.isTame && try < attempts; try++ {
		r := pick(g, []rune("aaaaabbc012359  "))
		if has(r) {
			return r
		}
	}
	for range attempts {
		r := g.character(t, t.Kind == types.Bytes, false)
		if has(r) {
			return r
		}
	}
	if len(ranges) == 0 {
		return 'a'
	}
	ends := ranges[2*g.random.IntN(len(ranges)/2):]
	return ends[0] + g.random.Int32N(ends[1]-ends[0]+1)
}
