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
// those that are equally likely in random order. Each is a copy, so a larger input has fewer.
func (g *Generator) Neighbours(args Args) (neighbours []Args) {
	const mostParts, mostOfRank = 64, 1024
	size := max(Parts(args), 1)
	if size > large {
		return nil
	}
	var ranks [3][]func() Args
	parts := 0
	for p, isMember := range partsOf(g.space, args) {
		parts++
		if parts > mostParts {
			break
		}
		for rank, edits := range g.around(p, isMember) {
			for _, edit := range edits {
				ranks[rank] = append(ranks[rank], func() Args { return p.put(edit()) })
			}
		}
	}
	for _, edits := range ranks {
		g.random.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
		most := len(neighbours) + min(mostOfRank, large/size)
		for i := 0; i < min(len(edits), mostCopied/size) && len(neighbours) < most; i++ {
			if edited := edits[i](); g.space.Contains(edited) {
				neighbours = append(neighbours, edited)
			}
		}
	}
	return neighbours
}

// rankedEdits make other values for a part. Few of them are wanted, so none is made before it is.
type rankedEdits [3][]func() value.Value

func (r *rankedEdits) add(rank int, values ...value.Value) {
	for _, v := range values {
		r[rank] = append(r[rank], func() value.Value { return v })
	}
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
func (g *Generator) around(p part, isMember bool) (ranks rankedEdits) {
	t := p.t.For(p.v)
	if isMember || p.t.Kind != types.Any {
		ranks.add(0, slices.Concat(emptyValues, t.Values)...)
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
				ranks.add(rank, t.Clamp(value.Integer(other)), t.Clamp(value.Integer(new(big.Int).Neg(other))))
			}
		}
	case isNumber:
		ranks.add(0, -number, math.Trunc(number), math.Trunc(number)+0.5, math.Trunc(number)-0.5)
		for _, f := range specialFloats {
			ranks.add(1, f, -f)
		}
	case p.v == true || p.v == false:
		ranks.add(0, p.v == false)
	}
	entries := entriesOf(p.v)
	_, isMap := p.v.(*value.Map)
	join := func(rank int, stretches ...[]value.Entry) {
		ranks[rank] = append(ranks[rank], func() value.Value { return holding(p.v, slices.Concat(stretches...)) })
	}
	for i, entry := range entries[:min(len(entries), short)] {
		join(0, entries[:i], entries[i+1:])
		join(0, entries, entries[i:i+1])
		join(0, entries[:i+1], entries[i:])
		join(0, replaced(replaced(entries[:i+1], i, entries[0]), 0, entry), entries[i+1:])
		for _, key := range specialNames {
			if isMap {
				join(1, entries[:i], []value.Entry{{Key: key, Value: entry.Value}}, entries[i+1:])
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

func (g *Generator) aroundText(old text, ranks *rankedEdits) {
	tokens := tokensOf(old.chars)
	add := func(rank, start, end int, with ...[]rune) {
		ranks[rank] = append(ranks[rank], func() value.Value { return old.with(slices.Concat(tokens[:start], with, tokens[end:])...) })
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
