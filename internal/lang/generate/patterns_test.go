package generate_test

import (
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/pyregex"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

var libraryPatterns = []string{
	`%\(([^)]+)\)s`,
	`\A(?P<major>0|[1-9]\d*)\.(?P<minor>\d+)(?:-[a-z]{2,})?\Z`,
	"(?x) \\[ (?P<header> [^] #]+ ) \\]  # a section\n \\s* $",
	`(?<![0-9])-(?=\d)\d+/[]()]`,
	`(?i)^\u00e9(a|b)+$`,
}

func TestSamplesMatchTheirPatterns(t *testing.T) {
	for _, pattern := range libraryPatterns {
		g := generate.Seeded(types.Space{}, 1)
		oracle, problem := pyregex.Compile(pattern, false)
		if problem != nil || !g.Words.AddPattern(pattern) || g.Words.AddPattern(pattern) {
			t.Fatalf("%s is not taken exactly once (%v)", pattern, problem)
		}
		distinct := map[string]bool{}
		for range 100 {
			sample := g.Sample(true)
			distinct[sample] = true
			matches, err := oracle.Search(sample)
			if !matches {
				t.Fatalf("%s does not match %q (%v)", pattern, sample, err)
			}
		}
		if len(distinct) < 5 {
			t.Errorf("%s has only the samples %v", pattern, distinct)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	for _, pattern := range libraryPatterns {
		f.Add(pattern)
	}
	f.Add(`(((a*)*){900}){0}[^\x00-\x{10FFFF}]\`)
	f.Fuzz(func(t *testing.T, pattern string) {
		g := generate.Seeded(types.Space{}, 1)
		if g.Words.AddPattern(pattern) && len(g.Sample(true)) > 1<<16 {
			t.Errorf("%q has a huge sample", pattern)
		}
	})
}
