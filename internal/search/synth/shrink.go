package synth

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

// shrink returns a simpler input for which keeps still holds. Unless it is thorough, it only cuts texts and lists.
func (s *search) shrink(in domain.Input, thorough bool, keeps func(domain.Input) bool) domain.Input {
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
