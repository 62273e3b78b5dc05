package synth

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// nearest is the known input that comes closest to a marker.
type nearest struct {
	search *search
	input  domain.Input
	// branch indexes the one to turn at, and is -1 if the path has none.
	branch int
}

// nearestPath finds the branch on the input that is the fewest lines above the
// marker, preferring one whose other way no run has taken.
func nearestPath(searches []*search, marker model.Marker) nearest {
	const taken, below = 10, 1000
	near, least := nearest{searches[0], searches[0].Domain.Simplest(), -1}, math.MaxInt
	for _, s := range searches {
		for _, e := range s.corpus[newBranch] {
			run := s.workers[0].tracer.Trace(e.input)
			if run.Inexact > 0 && run.Inexact <= marker.Line && marker.Line-run.Inexact < least {
				near, least = nearest{s, e.input, -1}, marker.Line-run.Inexact
			}
			for i, b := range run.Branches {
				distance := marker.Line - int(b.Line)
				if distance < 0 {
					distance = below - distance
				}
				if b.Other == trace.NoEdge || s.seen.has(edgeFeature(b.Other)) {
					distance += taken
				}
				if distance < least {
					near, least = nearest{s, e.input, i}, distance
				}
			}
		}
	}
	return near
}

func prompt(marker model.Marker, near nearest, refused []refusal) string {
	var out strings.Builder
	s := near.search
	fmt.Fprintf(&out, "Find arguments for the Starlark function `%s` that reach %s(%q) at %s.\n",
		s.Name, marker.Kind, marker.Name, s.oracle.Where(marker.Line))
	fmt.Fprintln(&out, "Reply with one JSON list of the arguments, and nothing else.")
	fmt.Fprintf(&out, "\nMarker: %s\n\nParameters:\n", marker.Name)
	for i, param := range s.Domain.Params {
		fmt.Fprintf(&out, "- %s: %s\n", param.Kind, s.Domain.BoundOf(i, types.Unbounded))
	}
	if slices.ContainsFunc(s.Domain.Params, func(p domain.Param) bool { return p.Kind == domain.Bytes }) {
		fmt.Fprintln(&out, `Write bytes as text, or as {"type": "bytes_hex", "value": "00ff"}.`)
	}
	fmt.Fprintf(&out, "\nThe source around the marker:\n```python\n%s```\n", excerpt(s.oracle.Model, marker.Line))
	fmt.Fprintf(&out, "\nThe nearest input found is %s.\n%s", value.JSON(value.List(s.Domain.Values(near.input))), near.conditions())
	if len(refused) > 0 {
		fmt.Fprintln(&out, "\nEarlier candidates, and why each was refused:")
	}
	for _, r := range refused {
		const longest = 500
		candidate := strings.TrimSpace(r.candidate)
		fmt.Fprintf(&out, "- %s\n  refused: %s\n", strings.ReplaceAll(candidate[:min(len(candidate), longest)], "\n", "\n  "), r.reason)
	}
	return out.String()
}

// excerpt returns numbered lines: all of a short model, or those around one.
func excerpt(m *model.Model, line int) string {
	const whole, above, below = 200, 60, 15
	file, line := m.Locate(line)
	first, last := 1, file.LineCount()
	if last > whole {
		first, last = max(line-above, 1), min(line+below, last)
	}
	var out strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&out, "%4d  %s\n", n, file.Slice(file.Line(n)))
	}
	return out.String()
}

func (n nearest) conditions() string {
	const longest = 16 << 10
	run := n.search.workers[0].tracer.Trace(n.input)
	what, script := "Its path", pathScript(run, run.Branches)
	if n.branch >= 0 {
		turn := run.Branches[n.branch]
		what = fmt.Sprintf("Its path to line %d, turning the other way there,", turn.Line)
		script = pathScript(run, run.Branches[:n.branch], solve.Flipped(turn.Cond))
	}
	if len(script) > longest {
		script = "; (the start is left out)\n" + script[len(script)-longest:]
	}
	return fmt.Sprintf("%s in SMT-LIB, where argA_I_B is byte B of item I of argument A:\n```smt2\n%s```\n", what, script)
}
