package versions_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
)

func contains(t *testing.T, clauses, version string) bool {
	t.Helper()
	r, err := versions.ParseRange(clauses)
	if err != nil {
		t.Fatalf("ParseRange(%q): %v", clauses, err)
	}
	satisfied, wellFormed := r.Contains(version)
	if !wellFormed {
		t.Fatalf("%q is said to be malformed", version)
	}
	return satisfied
}

func agree(t *testing.T, library string, ask func([][2]string) []bool, ranges, installed []string) {
	var questions [][2]string
	for _, clauses := range ranges {
		for _, version := range installed {
			questions = append(questions, [2]string{clauses, version})
		}
	}
	for i, want := range ask(questions) {
		if got := contains(t, questions[i][0], questions[i][1]); got != want {
			t.Errorf("%q holds %s: %v, but %s says %v", questions[i][0], questions[i][1], got, library, want)
		}
	}
}

func withEach(operators string, bounds []string) (ranges []string) {
	for operator := range strings.FieldsSeq(operators) {
		for _, bound := range bounds {
			ranges = append(ranges, operator+bound)
		}
	}
	return ranges
}

func TestAgreesWithPackaging(t *testing.T) {
	bounds := strings.Fields(`0.9 1.0 1.2 1.2.0 1.2.5 1.2.3.4 1.10 1.3 2.0 2.0.0 2.9 3.0.0 2024.1.15 1!0.5 1.2a1 1.2b2 1.2rc1 1.2rc1.dev3
		1.2rc1.post1 1.2.dev0 1.2.dev1 1.2.post0 1.2.post1 1.2.post1.dev2 1.2-3 3.0.0-beta.2 3.0.0RC1 v1.2.5 01.02`)
	ranges := append(withEach("< <= > >= == != ~=", bounds),
		"", ">=1.2,<2", ">= 1.2 , != 1.3, <=2.0", "==1.2.*", "!=1.*", "==1.2.0.*", "===1.3", "==1.2+local.1", ">=1", "<2,")
	agree(t, "packaging", func(questions [][2]string) []bool {
		return testenv.AskPython[bool](t, testenv.Tool(t, "python-with-packaging"), "testdata/contains.py", questions)
	}, ranges, append(bounds, "1.2+local.1", "1.2+other", "1.2.7+x", "1.2rc1+x", "1.2.post1+x"))
}

// The versions are those that packaging cannot read or reads alike, since it has the last word on the others.
func TestAgreesWithNpm(t *testing.T) {
	bounds := strings.Fields(`0.0.3 0.0.4 0.2.0-0 0.2.3 1.2.0 1.2.3 1.3.0-0 1.3.0 2.0.0-0 2.0.0-1
		2.0.0-next.3 2.0.0-next.10 2.0.0 2.0.1-x 3.0.0`)
	ranges := append(withEach("< <= > >= = ^ ~", bounds), withEach("= ^ ~", strings.Fields("0 0.0 0.2 1 1.2 1.x 1.2.x 2 2.0"))...)
	agree(t, "npm", func(questions [][2]string) []bool {
		return testenv.AskNode[bool](t, "testdata/contains.cjs", questions)
	}, append(ranges, "*", ">=1.2.0 <2.0.0-0", "^1 || ^3"), append(bounds, "0.0.3-0", "0.2.3-0", "1.2.3-0", "2.0.0+build.-1", "v1.2.3"))
}

func TestTheNumberIsTakenOutOfOtherText(t *testing.T) {
	for text, number := range map[string]string{
		"expat_2.5.0": "2.5.0", "OpenSSL 3.0.19 27 Jan 2026": "3.0.19", "1.3.1.zlib-ng": "1.3.1", "1.1.1w": "1.1.1", "pcre2 10.42": "10.42",
	} {
		if !contains(t, "=="+number, text) {
			t.Errorf("%q is not %s", text, number)
		}
	}
}

func TestRangesBeyondPackaging(t *testing.T) {
	for _, c := range []struct{ clauses, inside, outside string }{
		{">=1.2.0 <2.0.0", "1.2 1.9.9", "1.1 2"},
		{"^1.2.3", "1.2.3 1.9 1.3.0.1 1.5.0-next.1", "1.2.2 2.0.0"},
		{"^0.2.3", "0.2.9", "0.3.0"},
		{"~1.2", "1.2 1.2.9 1.2.0.post1", "1.3"},
		{"<1 || >=2, <3", "0.5 2.5", "1 3"},
		{"1.10", "1.10 1.10.2", "1.1 1.11"},
		{"1.2.3.4", "1.2.3.4", "1.2.3"},
		{"=1.2.3", "1.2.3", "1.2.4"},
		{"3.x", "3 3.11.7 3.13.0rc1", "4"},
		{"*", "0 99.1", ""},
		{"==1.2.*", "1.2rc1", "1.3rc1"},
		{">=2", "2.0.1-next.3 2.0.0+build.-1", "2.0.0-next.3"},
	} {
		for want, list := range map[bool]string{true: c.inside, false: c.outside} {
			for version := range strings.FieldsSeq(list) {
				if contains(t, c.clauses, version) != want {
					t.Errorf("%q holds %s: want %v", c.clauses, version, want)
				}
			}
		}
	}
}

func TestMalformedVersionIsInNoRange(t *testing.T) {
	everything, _ := versions.ParseRange(">=0")
	for _, version := range []string{"", "unknown", "1..2", "99999999999999999999"} {
		if satisfied, wellFormed := everything.Contains(version); satisfied || wellFormed {
			t.Errorf("Contains(%q) = %v, %v", version, satisfied, wellFormed)
		}
	}
}

var mistakes = []struct{ text, marked, says, replacement string }{
	{">=3.x", ">=3.x", "write `>=3`", ">=3"},
	{">=1, <2.*", "<2.*", "numbers only", "<2"},
	{"^1 || ==2.x", "==2.x", "wildcard", "==2.*"},
	{"=>1.2", "=>1.2", "no operator", ">=1.2"},
	{"≥ 1.2", "≥ 1.2", "no operator", ">=1.2"},
	{"~=1", "~=1", "two numbers", "~=1.0"},
	{"3.6+", "3.6+", "lower bound", ">=3.6"},
	{">=1.2<2", ">=1.2<2", "`>=1.2, <2`", ""},
	{"1.2 - 2.0", "-", "both bounds", ""},
	{">=", ">=", "needs a version", ""},
	{">=1 ||", ">=1 ||", "each side", ""},
	{"any", "any", "`>=0` for any", ""},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		_, err := versions.ParseRange(c.text)
		got, ok := errors.AsType[*versions.Error](err)
		if !ok || c.text[got.Span.Start:got.Span.End] != c.marked || !strings.Contains(got.Message, c.says) || got.Replacement != c.replacement {
			t.Errorf("ParseRange(%q) = %#v", c.text, err)
		}
	}
}

func TestUnchecked(t *testing.T) {
	if !versions.Unchecked("N/A (no version)") || versions.Unchecked(">=1") {
		t.Error("only a version that starts with N/A is unchecked")
	}
}

func FuzzParseRange(f *testing.F) {
	for _, c := range mistakes {
		f.Add(c.text, "1.2rc1")
	}
	f.Fuzz(func(t *testing.T, text, version string) {
		r, err := versions.ParseRange(text)
		if problem, ok := errors.AsType[*versions.Error](err); ok {
			_ = text[problem.Span.Start:problem.Span.End]
			if _, err := versions.ParseRange(problem.Replacement); err != nil {
				t.Errorf("the replacement for %q is no range: %v", text, err)
			}
		} else if satisfied, wellFormed := r.Contains(version); satisfied && !wellFormed {
			t.Errorf("%q holds the malformed %q", text, version)
		}
	})
}
