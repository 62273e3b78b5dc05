package synth

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

const deadEnds = `TABLE = {1: (2, 4), 2: (4, 8)}
def digits(s, i):
    while i < len(s) and s[i].isdigit():
        i += 1
    return i
def nest(s, i, depth):
    if depth < 0:
        mark("recursion")
    return nest(s, i + 1, depth + 1) if s[i:i + 1] == "(" else i
def f(s):
    state, total = "start", 0
    for b in s.elem_ords():
        total = (total * 31 + b) % 65521
        state = "odd" if b % 2 else "even"
    if total >= 65521:
        mark("invariant")
    if state not in ("start", "odd", "even"):
        mark("states")
    if digits(s, 0) > len(s):
        mark("overrun")
    nest(s, 0, 0)
    if float(total) > 7.5 and hash(s) == 1234567:
        mark("unfollowed")
    if len(s) in TABLE and total in TABLE[len(s)] and total % 2:
        mark("table")
    if s[:2].isdigit() and int(s[:2]) > 99:
        mark("numeral")
`

// changing keeps its state in a list and a dict, and takes a text apart.
const changing = `def term(s, i):
    if s[i:i + 1] != "(":
        return 0, i
    depth, i = term(s, i + 1)
    if s[i:i + 1] != ")":
        reject("unclosed")
    return depth + 1, i + 1
def pay(account, n):
    account["held"] += n
    account["total"] += 2 * n
def f(s):
    account, names = {"held": 0, "total": 0}, []
    name, colon, rest = s.partition(":")
    for piece in rest.split(","):
        if "," in piece or ":" in name:
            mark("separator")
        pay(account, len(piece))
        names.append(piece)
    if account["held"] > account["total"]:
        mark("relation")
    if not names:
        mark("length")
    if len(name) == 2 and all([c in "01" for c in name.elems()]) and int(name) < 0:
        mark("comprehension")
    if name in ("get", "put") and name.upper() == name:
        mark("case")
    if term(name, 0)[1] > len(name):
        mark("result")
    if float(len(s)) > 7.5 and hash(s) == 1234567:
        mark("unfollowed")
`

// recheck gives a script to a Z3 of its own, and returns its answers.
func recheck(t *testing.T, script string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "z3"), "-in")
	command.Stdin = strings.NewReader(script)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return strings.Fields(string(output))
}

func emitting(t *testing.T) (Options, *sync.Map) {
	opts, scripts := withZ3(t), new(sync.Map)
	opts.EmitSMT = func(name, script string) { scripts.Store(name, script) }
	return opts, scripts
}

func TestEachProofIsAQueryThatAFreshZ3Refutes(t *testing.T) {
	t.Parallel()
	for _, model := range []string{deadEnds, changing} {
		opts, scripts := emitting(t)
		for _, v := range subjectOf(t, `{"s": {"type": "str", "max_len": 40}}`, model).search(t, opts).Verdicts {
			script, emitted := scripts.Load("proof-" + v.Name)
			if want, isLive := map[string]Status{"unfollowed": NotFound, "unclosed": Reached}[v.Name]; isLive {
				if v.Status != want || emitted {
					t.Errorf("got %+v", v)
				}
			} else if v.Status != Unreachable || !emitted || !slices.Equal(recheck(t, script.(string)), []string{"unsat"}) {
				t.Errorf("%s is %s, by %v", v.Name, v.Status, script)
			}
		}
	}
}

func TestAProofByPathsGivesEveryQueryThatRuledOneOut(t *testing.T) {
	opts, scripts := emitting(t)
	report := subjectOf(t, `{"l": {"type": "list[int]", "min": 0, "max": 9, "max_len": 3}}`, `def f(l):
    ordered = sorted(l)
    if ordered and ordered[0] > ordered[-1]:
        mark("disorder")
    if hash(str(l)) == 1:
        mark("unfollowed")
`).search(t, opts)
	if got := summary(report); got != "disorder=unreachable unfollowed=not_found" {
		t.Fatalf("got %s", got)
	}
	script, _ := scripts.Load("paths-f")
	if answers := recheck(t, script.(string)); len(answers) < 3 || !slices.Equal(slices.Compact(answers), []string{"unsat"}) {
		t.Errorf("got %v", answers)
	}
}

func TestTheLargestBoundProvedIsReported(t *testing.T) {
	v := subjectOf(t, `{"s": {"type": "str", "max_len": 40}}`, "def f(s):\n    if s.count('a') + s.count('b') > 40: mark('m')\n").
		search(t, withZ3(t)).Verdicts[0]
	if v.Status != NotFound || !regexp.MustCompile(`^s up to [3-9] bytes$`).MatchString(v.Bound) {
		t.Errorf("got %+v", v)
	}
}

func TestAMistakeOrASlipDoesNotPassForAProof(t *testing.T) {
	const params = `{"s": {"type": "bytes", "max_len": 2}}`
	report := subjectOf(t, params, "def f(s):\n    for b in s:\n        mark('m')\n").search(t, withZ3(t))
	if summary(report) != "m=not_found" || len(report.Mistakes) != 1 {
		t.Errorf("got %s, %v", summary(report), report.Mistakes)
	}
	report = subjectOf(t, params, "def f(s):\n    if s and s[0] in (1, 2):\n        mark('m')\n").search(t, withZ3(t))
	if len(report.Warnings) != 1 || !strings.HasPrefix(report.Warnings[0].Error(), "m.star:2:5: bytes never equal an integer") {
		t.Errorf("got %v", report.Warnings)
	}
}
