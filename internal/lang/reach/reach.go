// Package reach holds coverage data: which lines and branches of a library have run. It has positions and constants,
// but no source text.
package reach

import (
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// DeniedError says that a confined call reached for the world outside its process.
type DeniedError struct {
	// Message is a clause such as "a call tried to use the network".
	Message string
}

func (e *DeniedError) Error() string { return e.Message }

// Function is one function of a library, or the top level of a file.
type Function struct {
	File, Name string
	// Line is where it starts, from 1.
	Line  int
	Spots []Spot
	// Words are the short texts and the numbers in it, its regular expressions as {"pattern": TEXT},
	// and the options that it reads as {"option": NAME}. One that was found at run time, and so may have come from
	// outside the source, is {"loaded": WORD}. A process gives them once.
	Words value.List
	// Last is the line where it ends, and Uses lists the names that it mentions. Only plan.Graph sets them.
	Last int
	Uses []string
	// Operations counts the tests and calculations on the line of each of the leading Spots. Only plan.Graph sets it.
	Operations []int
}

// Spot is a line, or a branch on it.
type Spot struct {
	Line int
	// Branch is 0 for the line itself. Otherwise, in Python it is the line that ran next, or -1 for leaving the
	// function, and on Node it is the column at which a block starts.
	Branch int
	// Count is how often it ran.
	Count int
}

// Place identifies a spot within the whole library.
type Place struct {
	File, Function      string
	Start, Line, Branch int
}

// Place returns the Place of one of the function's spots.
func (f *Function) Place(spot Spot) Place {
	return Place{f.File, f.Name, f.Line, spot.Line, spot.Branch}
}

// Counts says how often each spot ran.
type Counts map[Place]int

// Add counts the spots of some functions.
func (c Counts) Add(functions []Function) {
	for _, f := range functions {
		for _, spot := range f.Spots {
			c[f.Place(spot)] += spot.Count
		}
	}
}

// Read decodes a worker's list of functions. Each is [file, name, line, [line, branch, count, …], words, last, uses,
// operations], and the last three items may be absent.
func Read(rows value.List) (functions []Function) {
	number := func(v value.Value) int { n, _ := v.(int64); return int(n) }
	for _, row := range rows {
		cells, _ := value.Items(row)
		if len(cells) < 5 {
			continue
		}
		f := Function{File: value.Str(cells[0]), Name: value.Str(cells[1]), Line: number(cells[2])}
		f.Words, _ = value.Items(cells[4])
		if len(cells) == 8 {
			uses, _ := value.Items(cells[6])
			f.Last, f.Uses = number(cells[5]), value.Strings(uses)
			operations, _ := value.Items(cells[7])
			for _, count := range operations {
				f.Operations = append(f.Operations, number(count))
			}
		}
		for spots, _ := value.Items(cells[3]); len(spots) >= 3; spots = spots[3:] {
			f.Spots = append(f.Spots, Spot{number(spots[0]), number(spots[1]), number(spots[2])})
		}
		functions = append(functions, f)
	}
	return functions
}
