package synth

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// conclude gives each marker that was not reached what the proofs have shown.
func (r *Report) conclude(searches []*search, opts *Options) {
	for _, mismatch := range slices.SortedFunc(maps.Keys(r.mismatches), func(a, b trace.Mismatch) int {
		return cmp.Or(a.Line-b.Line, cmp.Compare(a.Advice, b.Advice))
	}) {
		r.Warnings = append(r.Warnings, r.oracle.MismatchAt(mismatch.Line, mismatch.Advice))
	}
	if slices.ContainsFunc(r.Mistakes, func(m Mistake) bool { return !m.Witness.Outcome.PassedLimit }) {
		r.NoProof = "the model fails on some input, and a marker may lie behind that mistake"
	}
	byPaths := false
	for i := range r.Verdicts {
		v := &r.Verdicts[i]
		if v.Status == NotFound && r.NoProof != "" {
			v.NoProof = r.NoProof
		} else if proof := searches[0].reasoner.proofs[v.Name]; v.Status == NotFound && proof != "" {
			v.Status, v.Bound = Unreachable, boundOf(searches, func(*search) int { return types.Unbounded })
			opts.emit("proof-"+v.Name, proof)
		} else if v.Status == NotFound {
			v.concludeByPaths(searches)
			byPaths = byPaths || v.Bound != ""
		}
	}
	if !byPaths {
		return
	}
	refutations := map[string][]string{}
	for _, s := range searches {
		refutations[s.Name] = append(refutations[s.Name], slices.Sorted(maps.Keys(s.paths.refutations))...)
	}
	for name, scripts := range refutations {
		opts.emit("paths-"+name, strings.Join(scripts, "(reset)\n"))
	}
}

func (v *Verdict) concludeByPaths(searches []*search) {
	some := true
	for _, s := range searches {
		v.NoProof = cmp.Or(v.NoProof, s.paths.blocked[v.Name], s.paths.obstacle)
		some = some && s.paths.blocked[v.Name] == "" && (s.paths.sizes > 1 || s.paths.obstacle == "")
	}
	if some {
		v.Bound = boundOf(searches, func(s *search) int { return s.paths.sizes - 1 })
	}
	if v.NoProof == "" {
		v.Status = Unreachable
	}
}

func boundOf(searches []*search, size func(*search) int) string {
	var bounds []string
	for _, s := range searches {
		bound := s.Domain.Bound(size(s))
		if len(searches) > 1 || bound == "" {
			bound = fmt.Sprintf("%s(%s)", s.Name, bound)
		}
		bounds = append(bounds, bound)
	}
	return strings.Join(bounds, "; ")
}

func (o *Options) emit(name, script string) {
	if o.EmitSMT != nil {
		o.EmitSMT(name, script)
	}
}

// Where names a marker's line in a message.
func (r *Report) Where(marker model.Marker) string { return r.oracle.Where(marker.Line) }
