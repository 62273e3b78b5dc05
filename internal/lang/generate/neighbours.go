package generate

import (
	"iter"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Neighbours returns the inputs that are one telling edit away, which chance
// would be slow to try in every place. The likeliest to tell come first, and
// those that are equally likely in random order.
func (g *Generator) Neighbours(args Args) (neighbours []Args) {
	const mostParts, mostOfRank = 64, 1024
	var ranks [3][]Args
	parts := 0
	for p, isMember := range partsOf(g.space, args) {
		parts++
		if parts > mostParts {
			break
		}
		for rank, values := range g.around(p, isMember) {
			for _, v := range values {
				ranks[rank] = append(ranks[rank], p.put(v))
			}
		}
	}
	for _, edited := range ranks {
		g.random.Shuffle(len(edited), func(i, j int) { edited[i], edited[j] = edited[j], edited[i] })
		edited = slices.DeleteFunc(edited, func(a Args) bool { return !g.space.Contains(a) })
		neighbours = append(neighbours, edited[:min(len(edited), mostOfRank)]...)
	}
	return neighbours
}

// partsOf yields the arguments and what is in them, the outer first, and whether each is in another.
func partsOf(space types.Space, args Args) iter.Seq2[part, bool] {
	return func(yield func(part, bool) bool) {
		var waiting []part
		for i := range args {
			waiting = append(waiting, partAt(space, args, []int{i}))
		}
		for i := 0; i < len(waiting) && yield(waiting[i], i >= len(args)); i++ {
			for index := range min(len(entriesOf(waiting[i].v)), short) {
				waiting = append(waiting, waiting[i].member(index))
			}
		}
	}
}

// around returns other values for a part, in three ranks.
func (g *Generator) around(p part, isMember bool) (ranks [3][]value.Value) {
	t := p.t.For(p.v)
	if isMember || p.t.Kind != types.Any {
		ranks[0] = append(slices.Clone(emptyValues), t.Values...)
	}
	n, isInteger := value.BigInt(p.v)
	number, isNumber := value.Float(p.v)
	switch old, isText := textOf(p.v); {
	case t.Kind == types.Enum:
	case isText:
		g.aroundText(old, &ranks)
	case isInteger && t.Kind != types.Float:
		near, far := g.aroundInteger(n)
		for rank, integers := range [][]*big.Int{near, far} {
			for _, other := range integers {
				ranks[rank] = append(ranks[rank], t.Clamp(value.Integer(other)), t.Clamp(value.Integer(new(big.Int).Neg(other))))
			}
		}
	case isNumber:
		ranks[0] = append(ranks[0], -number, math.Trunc(number), math.Trunc(number)+0.5, math.Trunc(number)-0.5)
		for _, f := range specialFloats {
			ranks[1] = append(ranks[1], f, -f)
		}
	case p.v == true || p.v == false:
		ranks[0] = append(ranks[0], p.v == false)
	}
	entries := entriesOf(p.v)
	_, isMap := p.v.(*value.Map)
	for i, entry := range entries[:min(len(entries), short)] {
		ranks[0] = append(ranks[0], holding(p.v, slices.Concat(entries[:i], entries[i+1:])), holding(p.v, slices.Concat(entries, entries[i:i+1])),
			holding(p.v, slices.Concat(entries[:i+1], entries[i:])), holding(p.v, replaced(replaced(entries, i, entries[0]), 0, entry)))
		for _, key := range specialNames {
			if isMap {
				ranks[1] = append(ranks[1], holding(p.v, replaced(entries, i, value.Entry{Key: key, Value: entry.Value})))
			}
		}
	}
	return ranks
}

// mostWords bounds how many of the words are tried in each place.
const mostWords = 24

func sample[T any](g *Generator, items []T) (some []T) {
	if len(items) <= mostWords {
		return items
	}
	for range mostWords {
		some = append(some, pick(g, items))
	}
	return some
}

func (g *Generator) aroundInteger(n *big.Int) (near, far []*big.Int) {
	beside := func(n *big.Int) []*big.Int {
		return []*big.Int{new(big.Int).Sub(n, big.NewInt(1)), n, new(big.Int).Add(n, big.NewInt(1))}
	}
	near = append(beside(n), big.NewInt(0), big.NewInt(1))
	for small := range int64(13) {
		far = append(far, big.NewInt(small))
	}
	for _, exponent := range []int{7, 8, 16, 31, 32, 53} {
		far = append(far, beside(power(2, exponent))...)
	}
	for _, word := range sample(g, g.Words.numbers) {
		if whole, isInteger := value.BigInt(word); isInteger {
			far = append(far, beside(whole)...)
		}
	}
	return near, far
}

func (g *Generator) aroundText(old text, ranks *[3][]value.Value) {
	tokens := tokensOf(old.chars)
	add := func(rank, start, end int, with ...[]rune) {
		ranks[rank] = append(ranks[rank], old.with(slices.Concat(tokens[:start], with, tokens[end:])...))
	}
	var marks, words [][]rune
	for _, word := range slices.Concat(specialNames, specialWords) {
		words = append(words, []rune(word))
	}
	for _, r := range " \t\n0aA-+._/\\é😀" {
		marks = append(marks, []rune{r})
	}
	words, marks = append(words, sample(g, g.Words.texts)...), append(marks, sample(g, g.Words.tokens)...)
	for i := range min(len(tokens), 2*short) + 1 {
		for _, mark := range marks {
			add(2, i, i, mark)
			if i == 0 || i == len(tokens) {
				add(1, i, i, mark)
			}
		}
		if i == len(tokens) {
			break
		}
		token := tokens[i]
		add(0, i, i+1)
		add(0, i, i, token)
		add(0, i, len(tokens))
		add(0, i, min(i+2, len(tokens)))
		add(0, len(tokens), len(tokens), tokens[i:]...)
		add(0, i, i+1, []rune(strings.ToUpper(string(token))))
		if n, isNumeral := new(big.Int).SetString(string(token), 10); isNumeral {
			add(0, i, i, []rune{'0'})
			near, far := g.aroundInteger(n)
			for rank, integers := range [][]*big.Int{near, far} {
				for _, other := range integers {
					numeral := other.String()
					add(rank, i, i+1, []rune(numeral))
					add(rank, i, i+1, []rune(strings.Repeat("0", max(len(token)-len(numeral), 0))+numeral))
				}
			}
		}
		for _, word := range slices.Concat(words, marks) {
			add(2, i, i+1, word)
		}
	}
	for _, word := range words {
		add(1, 0, len(tokens), word)
	}
}
