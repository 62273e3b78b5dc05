package coverage

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Lines runs a spec, and returns the library's functions by file and line, with how often each spot ran.
func Lines(ctx context.Context, job runtime.Job, opts runtime.Options) ([]reach.Function, error) {
	library := job.Spec.Library
	if !library.Backend.ShowsCode {
		return nil, fmt.Errorf("%s has no lines to count: only Python and Node show their code", library)
	}
	session, err := runtime.Open(ctx, job, opts)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if job.Invariants == nil {
		job.Invariants = job.Spec.Invariants
	}
	trials := make([]runtime.Trial, len(job.Invariants))
	for i, inv := range job.Invariants {
		trials[i].Invariant = inv
	}
	verdicts, err := session.Trace(ctx, trials)
	if err != nil {
		return nil, err
	}
	counts := reach.Counts{}
	for _, verdict := range verdicts {
		counts.Add(verdict.Reached)
	}
	functions, err := session.Listing(ctx, plan.List)
	if err != nil {
		return nil, err
	}
	if len(functions) == 0 {
		return nil, fmt.Errorf("%s has no lines to count: it is built in, or is native code", library)
	}
	for _, f := range functions {
		for i, spot := range f.Spots {
			f.Spots[i].Count += counts[f.Place(spot)]
		}
	}
	slices.SortStableFunc(functions, func(a, b reach.Function) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return functions, nil
}

// Count is how many of some spots ran.
type Count struct{ Ran, Total int }

func (c Count) String() string { return fmt.Sprintf("%d/%d", c.Ran, c.Total) }

// CountOf sums the lines and the branches of functions.
func CountOf(functions ...reach.Function) (lines, branches Count) {
	for _, f := range functions {
		for _, spot := range f.Spots {
			count := &lines
			if spot.Branch != 0 {
				count = &branches
			}
			count.Total, count.Ran = count.Total+1, count.Ran+min(spot.Count, 1)
		}
	}
	return lines, branches
}

// Missed lists the lines of a function that did not run, as in "3, 7-9".
func Missed(f reach.Function) string {
	var ranges []string
	start := 0
	for _, spot := range f.Spots {
		switch {
		case spot.Branch != 0:
		case spot.Count > 0:
			start = 0
		case start == 0:
			start, ranges = spot.Line, append(ranges, fmt.Sprint(spot.Line))
		default:
			ranges[len(ranges)-1] = fmt.Sprintf("%d-%d", start, spot.Line)
		}
	}
	return strings.Join(ranges, ", ")
}

// WriteLCOV writes the result of Lines as an LCOV tracefile.
func WriteLCOV(to io.Writer, functions []reach.Function) error {
	w, oneLine := bufio.NewWriter(to), strings.NewReplacer("\n", " ", "\r", " ")
	for len(functions) > 0 {
		end := slices.IndexFunc(functions, func(f reach.Function) bool { return f.File != functions[0].File })
		if end < 0 {
			end = len(functions)
		}
		fmt.Fprintf(w, "TN:\nSF:%s\n", oneLine.Replace(functions[0].File))
		var entered Count
		var spots []reach.Spot
		names := map[string]bool{}
		for _, f := range functions[:end] {
			name, calls := strings.ReplaceAll(oneLine.Replace(cmp.Or(f.Name, "(anonymous)")), ",", ";"), 0
			for names[name] {
				name += fmt.Sprint("@", f.Line)
			}
			names[name] = true
			if len(f.Spots) > 0 {
				calls = f.Spots[slices.IndexFunc(f.Spots, func(s reach.Spot) bool { return s.Branch == 0 })].Count
			}
			fmt.Fprintf(w, "FN:%d,%s\nFNDA:%d,%s\n", f.Line, name, calls, name)
			entered, spots = Count{entered.Ran + min(calls, 1), entered.Total + 1}, append(spots, f.Spots...)
		}
		fmt.Fprintf(w, "FNF:%d\nFNH:%d\n", entered.Total, entered.Ran)
		writeSpots(w, spots)
		functions = functions[end:]
	}
	return w.Flush()
}

// writeSpots writes the lines and branches of one file. A line that several functions share is written once, with its
// highest count.
func writeSpots(w io.Writer, spots []reach.Spot) {
	slices.SortFunc(spots, func(a, b reach.Spot) int { return cmp.Or(a.Line-b.Line, a.Branch-b.Branch, b.Count-a.Count) })
	spots = slices.CompactFunc(spots, func(a, b reach.Spot) bool { return a.Line == b.Line && a.Branch == b.Branch })
	lines, branches := CountOf(reach.Function{Spots: spots})
	for i, spot := range spots {
		if spot.Branch != 0 {
			fmt.Fprintf(w, "BRDA:%d,0,%d,%d\n", spot.Line, i, spot.Count)
		}
	}
	fmt.Fprintf(w, "BRF:%d\nBRH:%d\n", branches.Total, branches.Ran)
	for _, spot := range spots {
		if spot.Branch == 0 {
			fmt.Fprintf(w, "DA:%d,%d\n", spot.Line, spot.Count)
		}
	}
	fmt.Fprintf(w, "LF:%d\nLH:%d\nend_of_record\n", lines.Total, lines.Ran)
}
