package synth

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// The edits of an expansion that change a length, which no solver of values can.

type lengthening struct {
	input domain.Input
	// place is the item that was added or made longer.
	place domain.Place
}

func (w *worker) lengthenings(in domain.Input) (all []lengthening) {
	for arg, param := range w.Domain.Params {
		if param.IsList && len(in[arg]) < param.MaxItems {
			all = append(all, lengthening{in.WithItems(arg, append(slices.Clone(in[arg]), param.Simplest())),
				domain.Place{Arg: arg, Item: len(in[arg])}})
		}
	}
	for _, place := range w.Domain.Places(in) {
		text := in.At(place).Text
		if len(text) < w.Domain.At(in, place).MaxLen {
			all = append(all, lengthening{in.WithText(place, text+w.Domain.At(in, place).Filler()), place})
		}
	}
	return all
}

// insertEverywhere fills a field that is empty, wherever it may be.
func (x *expansion) insertEverywhere(in domain.Input, words []string) {
	for _, place := range x.Domain.Places(in) {
		for _, word := range words {
			text := in.At(place).Text
			for at := len(text); at >= 0 && x.Domain.At(in, place).IsText() && !x.overBudget(2*x.share); at-- {
				x.try(in.WithText(place, text[:at]+word+text[at:]), anywhere)
			}
		}
	}
}

// pad makes each text much longer, since a comparison with a slice that was cut short shows no branch.
func (x *expansion) pad(in domain.Input) {
	const padding = 16
	for _, place := range x.Domain.Places(in) {
		param, text := x.Domain.At(in, place), in.At(place).Text
		room := min(param.MaxLen-len(text), padding)
		if room > 1 {
			x.flipAll(in.WithText(place, text+strings.Repeat(param.Filler(), room)), func(trace.Branch) bool { return false })
		}
	}
}

// repeatEnds says each end of a text again, since one of them may be a whole record.
func (x *expansion) repeatEnds(in domain.Input) {
	const shortest = 4
	for _, place := range x.Domain.Places(in) {
		text := in.At(place).Text
		for size := shortest; size <= min(len(text), x.Domain.At(in, place).MaxLen-len(text)) && !x.overBudget(2*x.share); size++ {
			x.try(in.WithText(place, text+text[len(text)-size:]), anywhere)
		}
	}
}

// repeat stretches what a number was made from, since no values of so few
// bytes or items may be enough: that is how overflows are reached.
func (x *expansion) repeat(vars []term.Var) {
	last := slices.MaxFunc(vars, func(a, b term.Var) int { return int(a.Term.Var - b.Term.Var) })
	for extra := 1; extra <= x.room(last); extra += 1 + extra/2 {
		x.offer(x.stretched(last, extra), anywhere)
	}
}

// room returns how many more bytes or items may stand beside a variable.
func (x *expansion) room(v term.Var) int {
	if v.IsByte() {
		return x.Domain.At(x.input, v.Place).MaxLen - len(x.input.At(v.Place).Text)
	}
	return x.Domain.Params[v.Arg].MaxItems - len(x.input[v.Arg])
}

// stretched repeats a variable extra more times; a negative number removes so
// many, ending with it.
func (x *expansion) stretched(v term.Var, extra int) domain.Input {
	if v.IsByte() {
		text := x.input.At(v.Place).Text
		kept := max(v.Offset+1+min(extra, 0), 0)
		return x.input.WithText(v.Place, text[:kept]+strings.Repeat(text[v.Offset:v.Offset+1], max(extra, 0))+text[v.Offset+1:])
	}
	items := x.input[v.Arg]
	kept := max(v.Item+1+min(extra, 0), 0)
	return x.input.WithItems(v.Arg, slices.Concat(items[:kept], slices.Repeat(items[v.Item:v.Item+1], max(extra, 0)), items[v.Item+1:]))
}

func (x *expansion) resize(cond *term.Term) {
	last := x.run.Vars[cond.Length.Last]
	if !last.IsByte() && !x.Domain.Params[last.Arg].IsList {
		return
	}
	now, _ := cond.Length.Value.Int64()
	if length, ok := x.path.Resize(cond, int(now)+x.room(last)); ok {
		x.offer(x.stretched(last, length-int(now)), replaced)
	}
}

// growFields raises the last lengths that the input states of itself, and adds as many bytes.
func (x *expansion) growFields(in domain.Input) {
	const lastSizes, mostGrowth = 2, 20
	for _, size := range x.run.Sizes[max(len(x.run.Sizes)-lastSizes, 0):] {
		reads := x.path.Reads(size)
		// The lowest digit is at one end or the other.
		for _, index := range slices.Compact([]int32{slices.Min(reads), slices.Max(reads)}) {
			v := x.run.Vars[index]
			for growth := 1; v.IsByte() && growth <= min(x.room(v), mostGrowth); growth++ {
				text := []byte(in.At(v.Place).Text + strings.Repeat(x.Domain.At(in, v.Place).Filler(), growth))
				text[v.Offset] += byte(growth)
				x.try(in.WithText(v.Place, string(text)), anywhere)
			}
		}
	}
}
