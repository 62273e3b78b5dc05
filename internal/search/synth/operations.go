package synth

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// A list is often a series of operations, each of which is allowed only in the
// state that the earlier ones leave.

// learnOperations keeps each kind of item that a list in the corpus has.
func (s *search) learnOperations(e *entry) {
	const most = 48
	for arg, param := range s.Domain.Params {
		for _, item := range e.input[arg] {
			if !param.IsList || !param.IsText() || e.ending != trace.Accepted || len(s.operations[arg]) == most {
				break
			}
			if !slices.ContainsFunc(s.operations[arg],
				func(known domain.Item) bool { return withoutDigits(known.Text) == withoutDigits(item.Text) }) {
				s.operations[arg] = append(s.operations[arg], item)
			}
		}
	}
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// carryOn adds each operation to an accepted input, with each number that makes
// a difference there, and does the same to the results while depth lasts.
func (x *expansion) carryOn(in domain.Input, depth int) {
	var accepted []domain.Input
	// Of those that take one path, the first and the last have the numbers furthest apart.
	seen, outer := map[uint64][]int{}, x.appraise
	x.appraising(func(longer domain.Input, run *trace.Run, _ origin) {
		switch digest := pathDigest(run); {
		case run.Ending != trace.Accepted:
		case len(seen[digest]) < 2:
			seen[digest], accepted = append(seen[digest], len(accepted)), append(accepted, longer)
		case longer.Size() >= accepted[seen[digest][1]].Size():
			accepted[seen[digest][1]] = longer
		}
	}, func() {
		for arg, operations := range x.operations {
			for _, item := range operations {
				if len(in[arg]) < x.Domain.Params[arg].MaxItems && !x.overBudget(x.share) {
					x.vary(in.WithItems(arg, append(slices.Clone(in[arg]), item)), domain.Place{Arg: arg, Item: len(in[arg])}, 2)
				}
			}
		}
	})
	x.appraise = outer
	for _, longer := range accepted {
		if depth > 1 {
			x.carryOn(longer, depth-1)
		}
	}
}

// vary tries an input, and the other numbers in one item that turn a branch.
func (x *expansion) vary(in domain.Input, place domain.Place, depth int) {
	key := x.Domain.Key(in)
	if x.tried[key] {
		return
	}
	x.tried[key] = true
	x.try(in, anywhere)
	if depth == 0 || !strings.ContainsFunc(in.At(place).Text, unicode.IsDigit) {
		return
	}
	var variants []domain.Input
	x.input, x.run = in, x.trace(in)
	numerals := slices.DeleteFunc(slices.Clone(x.run.Numerals), func(n trace.Numeral) bool { return x.run.Vars[n.First].Place != place })
	for _, b := range x.run.Branches {
		for _, numeral := range numerals {
			if b.Cond.ID > numeral.Number.ID {
				variants = append(variants, x.renumbered(b, numeral)...)
			}
		}
	}
	for _, variant := range variants {
		x.vary(variant, place, depth-1)
	}
}

// pathDigest stands for the branches that a run took, and how often.
func pathDigest(run *trace.Run) (digest uint64) {
	for _, hit := range run.Hits {
		digest = (digest ^ uint64(hit.Slot)<<8 ^ uint64(hit.Count)) * 0x100000001b3
	}
	return digest
}

// renumbered returns the input with a numeral rewritten, at any length, so that a branch turns.
func (x *expansion) renumbered(b trace.Branch, numeral trace.Numeral) (inputs []domain.Input) {
	first, last := x.run.Vars[numeral.First], x.run.Vars[numeral.Last]
	text := x.input.At(first.Place).Text
	for _, n := range x.path.Renumber(b.Cond, numeral.Number) {
		digits := n.BigInt().Text(numeral.Radix)
		for _, digits := range slices.Compact([]string{digits, strings.Repeat("0", max(last.Offset-first.Offset+1-len(digits), 0)) + digits}) {
			inputs = append(inputs, x.Domain.Fit(x.input.WithText(first.Place, text[:first.Offset]+digits+text[last.Offset+1:])))
		}
	}
	return inputs
}
