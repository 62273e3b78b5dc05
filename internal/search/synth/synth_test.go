package synth

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/dev/typetest"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

// subject is a model whose function f is searched.
type subject struct {
	oracle   *model.Program
	function *Function
}

func subjectOf(t *testing.T, params, text string) subject {
	t.Helper()
	oracle, err := model.Open(t.Context(), source.New("m.star", []byte(text)))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	declared, err := value.ParseJSON(params)
	if err != nil {
		t.Fatal(err)
	}
	named, _ := value.ParseJSON(typetest.Named)
	space, problems := types.ReadSpace(declared, nil, named.(*value.Map))
	d, err := domain.New(space)
	if err = errors.Join(err, problems.Err()); err != nil {
		t.Fatal(err)
	}
	return subject{oracle, &Function{Name: "f", Domain: d}}
}

// search checks, whatever else a test is about, that every witness is in the
// domain and reaches its marker.
func (s subject) search(t *testing.T, opts Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), s.oracle, []*Function{s.function}, opts)
	if err != nil || report.SolverError != nil {
		t.Fatal(err, report)
	}
	for _, verdict := range report.Verdicts {
		if (verdict.Status == Reached) != (len(verdict.Witnesses) > 0) {
			t.Errorf("%s is %s with %d witnesses", verdict.Name, verdict.Status, len(verdict.Witnesses))
		}
		for _, witness := range verdict.Witnesses {
			in, err := s.function.Domain.FromValues(witness.Args)
			if outcome := s.oracle.Call(t.Context(), s.function.Name, witness.Args); err != nil ||
				s.function.Domain.Check(in) != nil || !outcome.Passed(verdict.Name) {
				t.Errorf("%v is no witness of %s", witness.Args, verdict.Name)
			}
		}
	}
	return report
}

func withZ3(t *testing.T) Options { return Options{Runs: 30_000, Z3: testenv.Tool(t, "z3")} }

// summary returns "name=status" for each marker, with the witness for "reached".
func summary(report *Report) string {
	var parts []string
	for _, verdict := range report.Verdicts {
		if verdict.Status == Reached {
			parts = append(parts, verdict.Name+"="+value.JSON(value.List(verdict.Witnesses[0].Args)))
		} else {
			parts = append(parts, verdict.Name+"="+string(verdict.Status))
		}
	}
	return strings.Join(parts, " ")
}

const (
	twoWords = `{"x": {"type": "int", "min": 0, "max": 4294967295}, "y": {"type": "int", "min": 0, "max": 4294967295}}`
	needle   = `def f(x, y):
    if (x * 2654435761 ^ 0x5bd1e995) & 0xffffffff == 0x1234abcd and y == x // 3:
        mark("needle")
    if x + y > 1000 and 2 * x + 2 * y < 1000:
        mark("dead")
`
)

func TestANeedleAndADeadMarker(t *testing.T) {
	s, opts := subjectOf(t, twoWords, needle), withZ3(t)
	report := s.search(t, opts)
	if report.Verdicts[0].Status != Reached || report.Verdicts[1].Status != Unreachable ||
		report.Verdicts[1].Bound != "x from 0 to 4294967295; y from 0 to 4294967295" {
		t.Errorf("got %s; %+v", summary(report), report.Verdicts[1])
	}
	opts.MutateOnly = true
	if got := summary(s.search(t, opts)); got != "needle=not_found dead=not_found" {
		t.Errorf("mutation alone got %s", got)
	}
	report = s.search(t, Options{Runs: opts.Runs})
	if report.Count(Unreachable) > 0 || report.Undecided == 0 || !strings.Contains(report.Verdicts[1].NoProof, "needs Z3") {
		t.Errorf("without Z3: %s; %+v", summary(report), report.Verdicts[1])
	}
}

func TestVerdicts(t *testing.T) {
	const (
		text    = `{"p": {"type": "str", "max_len": 8}}`
		bytes   = `{"p": {"type": "bytes", "max_len": 40}}`
		integer = `{"p": {"type": "int"}}`
		numbers = `{"p": {"type": "list[int]", "min": -1000, "max": 1000, "max_len": 3}}`
	)
	for _, test := range []struct{ params, condition, want, noProof string }{
		{text, `p == "magic"`, `["magic"]`, ""},
		{text, `p == "much too long"`, "unreachable", ""},
		{text, `p[:1] == "a" and p.startswith("b")`, "unreachable", ""},
		{text, `p.isdigit() and p.startswith("7") and int(p) == 70123`, `["70123"]`, ""},
		{text, `p[2:] and p.elem_ords()[1] == 0xff`, "unreachable", ""},
		{text, `p[:3] == "€"`, `["€"]`, ""},
		{text, `{"up": 1, "down": 2}.get(p.partition(":")[2]) == 2`, `[":down"]`, ""},
		{bytes, `len(p) == 37`, `[{"type":"bytes_ascii","value":"` + strings.Repeat("a", 37) + `"}]`, ""},
		{bytes, `len(p) == 2 and ord(p[0]) << 8 | ord(p[1]) == 0xfffe`, `[{"type":"bytes_hex","value":"fffe"}]`, ""},
		{integer, `p * 7 + 3 == 7 * (1 << 80) + 10`, `[1208925819614629174706177]`, ""},
		{integer, `p < -12345`, `[-12346]`, ""},
		{integer, `p * 2 == 7`, "unreachable", ""},
		{`{"p": "bool"}`, `p`, `[true]`, ""},
		{`{"p": "bool"}`, `p and not p`, "unreachable", ""},
		{numbers, `len(p) == 3 and p[0] == 321 and p[1] == -p[0] and p[2] == p[1] - 5`, `[[321,-321,-326]]`, ""},
		{numbers, `p and min(p) > max(p)`, "unreachable", ""},
		{`{"p": {"type": "list[str]", "max_len": 4}}`, `p[1:] == ["to", "be"]`, `[["","to","be"]]`, ""},
		{`{"p": {"type": "list[bool]", "max_len": 4}}`, `p == [True, False, True]`, `[[true,false,true]]`, ""},
		{`{"p": {"type": "str", "max_len": 40}}`, `p.count("a") > 40`, "unreachable", ""},
		{`{"p": "str"}`, `len(p) > 4 and len(p) < 2`, "unreachable", ""},
		{`{"p": {"type": "str", "max_len": 3, "alphabet": "ab"}}`, `"c" in p.upper().lower()`, "unreachable", ""},
		{text, `float(len(p)) > 2 and p.count("a") > len(p)`, "unreachable", ""},
		{`{"p": "tree"}`, `type(p) == "dict" and p["op"] + p["left"] + p.get("right", 0) == 11`, `[{"left":2,"op":7,"right":2}]`, ""},
		{`{"p": "tree"}`, `type(p) == "dict" and p["op"] + p["left"] + p.get("right", 0) == 12`, "unreachable", ""},
		{`{"p": "float"}`, `p > 1e100 and p < 1e102 and p == 1e101`, `[1e+101]`, ""},

		// Each of these can be reached, or might be, so none may be called unreachable.
		{`{"p": "str"}`, `len(p) > 100`, "not_found", "the search leaves out"},
		{text, `hash(p) == 123456789`, "not_found", "line 2 relies on"},
		{integer, `str(p * 7919) == "977654312091"`, "not_found", "line 2 relies on"},
		{integer, `p == 77 and not str([1 for _ in range(600000)])`, "not_found", "cut off"},
		{`{"p": {"type": "str", "max_len": 40}}`, `p.count("a") + p.count("b") > 40`, "not_found", "more paths"},
	} {
		t.Run(test.condition, func(t *testing.T) {
			t.Parallel()
			report := subjectOf(t, test.params, "def f(p):\n    if "+test.condition+":\n        reject('m')\n").search(t, withZ3(t))
			if got := summary(report); got != "m="+test.want || !strings.Contains(report.Verdicts[0].NoProof, test.noProof) {
				t.Errorf("got %s (%s), not %s", got, report.Verdicts[0].NoProof, test.want)
			}
		})
	}
}

func TestMistakesAndComputedNamesAreFound(t *testing.T) {
	report := subjectOf(t, `{"n": {"type": "int", "min": 0, "max": 9999}}`, `def f(n):
    if n > 9000:
        mark("high." + ["even", "odd"][n % 2])
    return 1 // (n - 4321)
`).search(t, withZ3(t))
	if got := summary(report); got != "high.even=[9002] high.odd=[9001]" {
		t.Errorf("got %s", got)
	}
	if len(report.Mistakes) != 1 || report.Mistakes[0].Error() != "m.star:4:14: floored division by zero" ||
		report.Mistakes[0].Witness.Args[0] != int64(4321) {
		t.Errorf("got %+v", report.Mistakes)
	}
}

func TestASeedLeadsWhereTheSearchCannot(t *testing.T) {
	s := subjectOf(t, `{"p": {"type": "str", "max_len": 20}}`, `def f(p):
    if hash(p[:6]) == hash("secret"[::-1]) and p[6:] == "!":
        mark("m")
`)
	s.function.Seeds = []domain.Input{{{{Text: "terces?"}}}}
	if got := summary(s.search(t, withZ3(t))); got != `m=["terces!"]` {
		t.Errorf("got %s", got)
	}
}

func TestAChecksumIsMendedWithoutZ3(t *testing.T) {
	s := subjectOf(t, `{"p": {"type": "bytes", "max_len": 12}}`, `def f(p):
    data = list(p.elems())
    if len(data) != 12:
        return
    total = 0
    for byte in data[:-1]:
        total = (total * 31 + byte) % 251
    if total == data[-1] and p[:4] == b"PING" and p[7:11] == b"PONG":
        mark("m")
`)
	if report := s.search(t, Options{Runs: 5_000}); report.Count(Reached) != 1 {
		t.Errorf("got %s", summary(report))
	}
}

func TestASeedIsTakenApart(t *testing.T) {
	s := subjectOf(t, `{"p": {"type": "str", "max_len": 40}}`, `def f(p):
    for word in p.split(";"):
        if hash(word) == hash("tfel"[::-1]):
            mark("left")
        elif hash(word) == hash("thgir"[::-1]):
            mark("right")
        elif hash(word) == hash("drawrof"[::-1]):
            mark("forward")
        else:
            reject("unknown")
`)
	s.function.Seeds = []domain.Input{{{{Text: "left;forward;right"}}}}
	var valid []string
	for _, witness := range s.search(t, Options{Runs: 1_000}).Valid {
		valid = append(valid, witness.Args[0].(string))
	}
	if slices.Sort(valid); !slices.Equal(valid, []string{"forward", "left", "left;forward;right", "right"}) {
		t.Errorf("the valid inputs are %q", valid)
	}
}

func example(t *testing.T, name, function string) subject {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", name, name+".star"))
	if err != nil {
		t.Fatal(err)
	}
	s := subjectOf(t, `{"text": {"type": "str", "max_len": 48}}`, string(text))
	s.function.Name = function
	return s
}

func TestASearchIsTheSameOnAnyNumberOfCores(t *testing.T) {
	t.Parallel()
	s, opts := example(t, "uri", "parse"), withZ3(t)
	opts.Runs, opts.Jobs = 100_000, 1
	alone := s.search(t, opts)
	if alone.Count(Reached) < 40 {
		t.Errorf("got %s", summary(alone))
	}
	opts.Jobs = 5
	if together := s.search(t, opts); summary(together) != summary(alone) ||
		together.Runs != alone.Runs || len(together.Valid) != len(alone.Valid) {
		t.Errorf("one core took %d runs to %s\nfive took %d runs to %s", alone.Runs, summary(alone), together.Runs, summary(together))
	}
}

func TestMostOfTOMLIsReachedInATenthOfTheBudget(t *testing.T) {
	t.Parallel()
	opts := withZ3(t)
	opts.Runs = DefaultRuns / 10
	report := example(t, "toml", "parse").search(t, opts)
	if reached, all := report.Count(Reached), len(report.Verdicts); all < 183 || reached*100 < all*75 {
		t.Errorf("reached %d of %d", reached, all)
	}
	for _, verdict := range report.Verdicts {
		// Only bytes can fail to be UTF-8, and the search is given text.
		if verdict.Status == Unreachable && verdict.Name != "document.not_utf8" {
			t.Errorf("%s is called unreachable", verdict.Name)
		}
	}
}

func TestASearchEndsWithItsContextAndKeepsWhatItFound(t *testing.T) {
	s := example(t, "toml", "parse")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := Run(ctx, s.oracle, []*Function{s.function}, Options{Runs: 1 << 30, Progress: func(Progress) { cancel() }})
	if !errors.Is(err, context.Canceled) || report.Count(Reached) == 0 || report.Count(Unreachable) > 0 {
		t.Errorf("got %v", err)
	}
}
