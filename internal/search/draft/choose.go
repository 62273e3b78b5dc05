package draft

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// mostShrinks bounds the calls that are spent on making one row simpler.
const mostShrinks = 160

// steady returns the finds whose answers another process repeats, in the opposite order, without asking the clock or chance.
func (s *search) steady(ctx context.Context, explorer *runtime.Explorer, finds []*find) (kept []*find, err error) {
	isUnfit := func(f *find) bool {
		return f.steps == nil || slices.ContainsFunc(f.script, func(a action) bool { return a.target.isDenied })
	}
	finds = slices.Clone(finds)
	slices.Reverse(finds)
	var repeats []*find
	// Each denial rules out one more target.
	for repeats == nil {
		finds = slices.DeleteFunc(finds, isUnfit)
		scripts := make([]script, len(finds))
		for i, f := range finds {
			scripts[i] = f.script
		}
		if repeats, err = s.run(ctx, explorer, scripts, true); err != nil {
			return nil, err
		}
	}
	for i, f := range slices.Backward(finds) {
		switch t, text := f.target(), f.text(); {
		case repeats[i].text() != text:
			t.leftOut = cmp.Or(t.leftOut, "its answers change from run to run, or from machine to machine")
		case slices.ContainsFunc(s.folders, func(folder string) bool { return strings.Contains(text, folder) }):
			t.leftOut = cmp.Or(t.leftOut, "its answers name a folder of this machine")
		default:
			// What only one of the two runs reached was the filling of a cache.
			shown := setOf(repeats[i].features)
			f.features, kept = slices.DeleteFunc(f.features, func(x feature) bool { return !shown[x] }), append(kept, f)
		}
	}
	return kept, nil
}

// localFolders returns the user's, the project's and the spec's, as a row would spell them.
func localFolders(job runtime.Job) (folders []string) {
	home, _ := os.UserHomeDir()
	for _, folder := range []string{home, job.Environment.Dir, job.Environment.Root, filepath.Dir(job.Spec.File.Name)} {
		absolute, _ := filepath.Abs(folder)
		resolved, _ := filepath.EvalSymlinks(absolute)
		for _, spelling := range []string{absolute, resolved} {
			if spelling != "" && spelling != filepath.Dir(spelling) {
				folders = append(folders, strings.ReplaceAll(spelling, `\`, `\\`))
			}
		}
	}
	return folders
}

func setOf(features []feature) map[feature]bool {
	set := make(map[feature]bool, len(features))
	for _, f := range features {
		set[f] = true
	}
	return set
}

// cover takes, again and again, the find that shows most of what is not yet covered, for the least text.
func (s *search) cover(ctx context.Context, finds []*find, isCovered func(feature) bool, most int) (chosen []*find, isCut bool, err error) {
	covered, lacking := map[feature]bool{}, make([][]feature, len(finds))
	for i, f := range finds {
		lacking[i] = slices.DeleteFunc(slices.Clone(f.features), isCovered)
	}
	for {
		best, bestWorth := -1, 0.0
		for i, f := range finds {
			lacking[i] = slices.DeleteFunc(lacking[i], func(x feature) bool { return covered[x] })
			gain := 0
			for _, x := range lacking[i] {
				gain += x.weight()
			}
			worth := float64(gain) / float64(600+len(f.text()))
			if f.isSeed {
				worth *= 1.5
			}
			if worth > bestWorth {
				best, bestWorth = i, worth
			}
		}
		if best < 0 || len(chosen) >= most {
			return chosen, best >= 0, nil
		}
		f := finds[best]
		if !f.isSeed {
			if f, err = s.shrink(ctx, f, lacking[best]); err != nil {
				return nil, false, err
			}
		}
		for _, x := range f.features {
			covered[x] = true
		}
		chosen = append(chosen, f)
	}
}

// shrink drops the calls and arguments that a find can do without, and cuts the rest. It leaves
// numbers alone, since a wrong sum or product is often right for 0 and 1.
func (s *search) shrink(ctx context.Context, f *find, needed []feature) (*find, error) {
	budget := mostShrinks
	firstThatHolds := func(scripts []script) (int, error) {
		if budget -= len(scripts); budget < 0 {
			return -1, nil
		}
		finds, err := s.run(ctx, s.explorer, scripts, false)
		for i, simpler := range finds {
			shown := setOf(simpler.features)
			if simpler.steps != nil && s.isFit(simpler.script) && !slices.ContainsFunc(needed, func(x feature) bool { return !shown[x] }) {
				f = simpler
				return i, nil
			}
		}
		return -1, err
	}
	for i := len(f.script) - 2; i > 0; i-- {
		if _, err := firstThatHolds([]script{slices.Delete(slices.Clone(f.script), i, i+1)}); err != nil {
			return nil, err
		}
	}
	for i := range f.script {
		for j := len(f.script[i].args) - 1; j >= 0; j-- {
			if narrower, ok := f.script[i].without(j); ok {
				if _, err := firstThatHolds([]script{f.script.with(i, narrower)}); err != nil {
					return nil, err
				}
			}
		}
		a := f.script[i]
		shrinker := generate.Shrinker{Space: a.target.space, Batch: 4, Quick: true}
		if _, err := shrinker.Shrink(a.args, func(candidates []generate.Args) (int, error) {
			scripts := make([]script, len(candidates))
			for k, args := range candidates {
				a.args = args
				scripts[k] = f.script.with(i, a)
			}
			return firstThatHolds(scripts)
		}); err != nil {
			return nil, err
		}
	}
	return f, nil
}
