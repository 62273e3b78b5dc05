package synth

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Cases returns the corpus lines that a function lacks, given the arguments of
// those that it has: the witnesses of each marker that none of them passes, and
// the further valid inputs.
func (r *Report) Cases(ctx context.Context, oracle *model.Program, function string, existing [][]value.Value) (cases []casefile.Case) {
	covered, written := map[string]bool{}, map[string]bool{}
	for _, args := range existing {
		written[value.JSON(value.List(args))] = true
		for _, marker := range oracle.Call(ctx, function, args).Markers {
			covered[marker.Name] = true
		}
	}
	add := func(witness Witness, name, source string) {
		key := value.JSON(value.List(witness.Args))
		isPrinted := witness.Function.Printer == "" || witness.Printed != nil
		if witness.Function.Name == function && witness.Outcome.Failure == nil && isPrinted && !written[key] {
			written[key] = true
			cases = append(cases, witness.asCase(name, source))
		}
	}
	for _, verdict := range r.Verdicts {
		for _, witness := range verdict.Witnesses {
			if !covered[verdict.Name] {
				add(witness, verdict.Name, "marker "+verdict.Name)
			}
		}
	}
	// A search that adds no marker leaves a reviewed corpus as it is.
	if len(cases) > 0 || len(existing) == 0 {
		for _, witness := range slices.Concat(r.Valid, r.Varied) {
			add(witness, "valid", "zsdl synth")
		}
	}
	return cases
}

func (w Witness) asCase(name, source string) casefile.Case {
	line := casefile.Case{
		ID: casefile.StableID(name, slices.Concat([]value.Value{w.Function.Name}, w.Args)), Args: w.Args, Printed: w.Printed, Source: source,
		Unspecified: w.Outcome.Unspecified(), Standard: w.Outcome.Standard(),
	}
	for _, param := range w.Function.Domain.Params {
		line.Params = append(line.Params, param.Name)
	}
	if w.Function.leavesOut {
		line.Params = nil // A line that names its arguments must name them all.
	}
	switch {
	case w.Outcome.Rejection != "":
		line.Outcome.Kind = outcome.Rejects
	case w.Outcome.Value == nil || w.Outcome.Opaque:
		line.Outcome.Kind = outcome.Accepts
	default:
		line.Outcome = outcome.Outcome{Kind: outcome.Returns, Value: w.Outcome.Value}
	}
	if w.Proposed {
		line.Note = "from the proposer"
	}
	return line
}

// JSON returns the list that `--json-out` promises, with a line for each marker.
func (r *Report) JSON() []byte {
	out := []byte("[")
	for i, verdict := range r.Verdicts {
		entry := value.NewMap()
		entry.Set("marker", verdict.Name)
		entry.Set("status", string(verdict.Status))
		entry.Set("args", nil)
		switch {
		case verdict.Status == Reached:
			entry.Set("args", value.List(verdict.Witnesses[0].Args))
			entry.Set("function", verdict.Witnesses[0].Function.Name)
			entry.Set("isolated", verdict.Witnesses[0].Isolated)
		case verdict.Status == Unreachable:
			entry.Set("bound", verdict.Bound)
		case verdict.Bound != "":
			entry.Set("none_within", verdict.Bound)
		}
		entry.Set("kind", string(verdict.Kind))
		file, line := r.oracle.Locate(verdict.Line)
		entry.Set("line", int64(line))
		if file != r.oracle.File {
			entry.Set("file", filepath.Base(file.Name))
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = value.AppendJSON(append(out, "\n  "...), entry, jsonout.Compact)
	}
	return append(out, "\n]\n"...)
}
