package strength

import (
	"fmt"
	"math"

	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// The score estimates the fraction of small mutations of the library's source that the spec would catch.
// docs/strength.md explains how these weights were chosen.
const (
	// lineWeight is the weight of a line. Each test or calculation on it adds 1.
	lineWeight = 0.25
	// branchWeight is the weight of a branch that was not taken.
	branchWeight = 2
	// indirectCredit is what a function's code is worth if it ran only inside other functions.
	indirectCredit = 0.75
)

// wayWeights divides the weight of a called function among the ways in which it is made wrong.
var wayWeights = map[wrong.Way]float64{wrong.Throws: 1, wrong.Hollow: 1, wrong.Constant: 1, wrong.Off: 2, wrong.Ignores: 3}

// Tally counts wrong libraries, and weighs them.
type Tally struct {
	Caught, Total int
	// lost is the part of weight that belongs to survivors.
	weight, lost float64
}

// Add returns the sum.
func (t Tally) Add(other Tally) Tally {
	return Tally{t.Caught + other.Caught, t.Total + other.Total, t.weight + other.weight, t.lost + other.lost}
}

// Score is the percentage of the weight that is caught, rounded down to a tenth.
// It is 100 only if nothing survives, and 0 where there is nothing to catch.
func (t Tally) Score() float64 {
	switch {
	case t.weight == 0:
		return 0
	case t.Caught == t.Total:
		return 100
	}
	const roundingError = 1e-6
	return min(math.Floor(1000*(1-t.lost/t.weight)+roundingError)/10, 99.9)
}

func (t Tally) String() string {
	if t.Total == 0 {
		return "0%: the library has no public function to make wrong"
	}
	return fmt.Sprintf("%d%%: %d of %d wrong libraries caught", int(t.Score()), t.Caught, t.Total)
}

// Tally counts the function's wrong libraries.
func (f *Function) Tally() Tally {
	return Tally{len(f.Ways) - len(f.Survivors), len(f.Ways), f.weight, f.weight * (1 - f.credit())}
}

// credit is the share of the function's code that ran, times the share of its other wrong libraries that were caught.
func (f *Function) credit() float64 {
	ran := 1.0
	if f.code.size > 0 {
		ran = 1 - f.code.missed/f.code.size
	} else if f.Calls == 0 {
		return 0
	}
	if f.Calls == 0 {
		return ran * indirectCredit
	}
	var caught, total float64
	for _, way := range f.Ways {
		count := f.counts[way]
		if count.Total > 0 {
			caught += wayWeights[way] * float64(count.Caught) / float64(count.Total)
			total += wayWeights[way]
		}
	}
	if total == 0 {
		return ran
	}
	return ran * caught / total
}

// weigh sets each function's weight in proportion to its code, scaled so that the average is 1. A function with no
// visible code also weighs 1.
func (r *Result) weigh() {
	var size, count float64
	for _, f := range r.Functions {
		if f.code.size > 0 {
			size, count = size+f.code.size, count+1
		}
	}
	for _, f := range r.Functions {
		switch {
		case len(f.Ways) == 0:
		case f.code.size > 0:
			f.weight = f.code.size * count / size
		default:
			f.weight = 1
		}
	}
}

// Tally counts the spec's wrong libraries.
func (r *Result) Tally() Tally { return tallyOf(r.Functions) }

func tallyOf(functions []*Function) (sum Tally) {
	for _, f := range functions {
		sum = sum.Add(f.Tally())
	}
	return sum
}

// Total counts the wrong libraries of many specs.
func Total(results []*Result) (sum Tally) {
	for _, r := range results {
		sum = sum.Add(r.Tally())
	}
	return sum
}
