package synth

import (
	"bytes"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
)

// shrink returns a shorter input for which keeps still holds. A thorough one
// tries every short cut, and makes bytes plainer and integers smaller too.
func (s *search) shrink(in domain.Input, thorough bool, keeps func(domain.Input) bool) domain.Input {
	if slices.ContainsFunc(s.Domain.Params, func(p domain.Param) bool { return !p.IsText() }) {
		shrinker := generate.Shrinker{Space: s.Domain.Searched, Quick: !thorough}
		_, _ = shrinker.Shrink(s.Domain.Values(in), func(batch []generate.Args) (int, error) {
			return slices.IndexFunc(batch, func(args generate.Args) bool {
				smaller, err := s.Domain.FromValues(args)
				if err != nil || !keeps(smaller) {
					return false
				}
				in = smaller
				return true
			}), nil
		})
		return in
	}
	for {
		before := s.Domain.Key(in)
		for arg, param := range s.Domain.Params {
			if param.IsList {
				in = in.WithItems(arg, shorten(in[arg], thorough, func(items []domain.Item) bool { return keeps(in.WithItems(arg, items)) }))
			}
		}
		for _, place := range s.Domain.Places(in) {
			param := s.Domain.Params[place.Arg]
			if param.IsText() {
				keepsText := func(text []byte) bool { return keeps(in.WithText(place, string(text))) }
				text := shorten([]byte(in.At(place).Text), thorough, keepsText)
				if thorough {
					text = makePlain(cutRecords(text, keepsText), keepsText)
				}
				in = in.WithText(place, string(text))
			}
		}
		if !thorough || s.Domain.Key(in) == before {
			return in
		}
	}
}

const everyCutUpTo = 8

// shorten removes stretches of items, the longest first.
func shorten[T any](items []T, thorough bool, keeps func([]T) bool) []T {
	for size := len(items); size > 0; {
		stride := size
		if thorough && size <= everyCutUpTo {
			stride = 1
		}
		for end := len(items); end >= size; {
			if shorter := slices.Concat(items[:end-size], items[end:]); keeps(shorter) {
				items, end = shorter, end-size
			} else {
				end -= stride
			}
		}
		switch {
		case stride == 1:
			size--
		case thorough:
			size = max(size/2, everyCutUpTo)
		default:
			size /= 2
		}
	}
	return items
}

// cutRecords removes longer stretches, from where some bytes stand to where they come again, since records start alike.
func cutRecords(text []byte, keeps func([]byte) bool) []byte {
	const alike = 3
	for start := 0; start < len(text); start++ {
		for end := len(text) - alike; end > start+everyCutUpTo; end-- {
			isTried := start > 0 && text[start-1] == text[end-1]
			if !isTried && bytes.Equal(text[start:start+alike], text[end:end+alike]) && keeps(slices.Concat(text[:start], text[end:])) {
				text = slices.Concat(text[:start], text[end:])
				end = len(text) - alike + 1
			}
		}
	}
	return text
}

// makePlain replaces bytes with plainer ones: first all that are alike at once,
// since they may have to stay alike, and then each alone.
func makePlain(text []byte, keeps func([]byte) bool) []byte {
	rank := func(b byte) int { return slices.Index(solve.Plainest(), b) }
	for _, together := range []bool{true, false} {
		for i := range text {
			for _, plain := range []byte("ab10") {
				if rank(plain) >= rank(text[i]) {
					break
				}
				plainer := slices.Clone(text)
				for j := range plainer {
					if j == i || together && text[j] == text[i] {
						plainer[j] = plain
					}
				}
				if keeps(plainer) {
					text = plainer
				}
			}
		}
	}
	return text
}
