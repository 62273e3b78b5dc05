package engine

import (
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// code is what the search knows of the libraries' code. A function goes by its functionKey.
type code struct {
	// visits counts the trials that have reached each Line.
	visits map[Feature]int
	// functionOf says which function each Line is in, and linesOf is the reverse.
	functionOf map[Feature]Feature
	linesOf    map[Feature][]Feature
	// words has the constants of each function.
	words map[Feature]value.List
	// isEverywhere marks, by its Repr, each word that a library also has on another machine.
	isEverywhere map[string]bool
	// work is how many lines a call of each family runs, on average.
	work map[string]int
}

func newCode() code {
	return code{
		visits: map[Feature]int{}, functionOf: map[Feature]Feature{}, linesOf: map[Feature][]Feature{},
		words: map[Feature]value.List{}, isEverywhere: map[string]bool{}, work: map[string]int{},
	}
}

// Reached reports whether some trial has shown a feature of the kind Line.
func (e *Engine) Reached(f Feature) bool { return e.visits[f] > 0 }

// functionKey identifies a function among the features.
func functionKey(function reach.Function) Feature {
	return feature(Count, hashOf(function.File)+uint64(function.Line)<<12+15)
}

// noteWords keeps the constants of the code that ran, since a process gives them only once.
func (e *Engine) noteWords(reached []reach.Function) {
	for _, function := range reached {
		key, file := functionKey(function), hashOf(function.File)
		for _, spot := range function.Spots {
			line := lineFeature(file, spot)
			if e.functionOf[line] == 0 {
				e.functionOf[line], e.linesOf[key] = key, append(e.linesOf[key], line)
			}
		}
		if len(function.Words) > 0 {
			e.words[key] = e.admitted(function.Words)
		}
	}
}

// frontier counts the lines that no trial has reached, in the functions that a target's trials have entered.
func (e *Engine) frontier(t *Target) (count int) {
	for _, function := range t.functions {
		for _, line := range e.linesOf[function] {
			if !e.Reached(line) {
				count++
			}
		}
	}
	return count
}
