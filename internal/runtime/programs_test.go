package runtime_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

var (
	programCount = flag.Int("programs", 600, "how many generated programs to hold to CPython")
	programSeed  = flag.Uint64("programs.seed", 1, "the seed of those programs")
)

// forms has the ways to write each type, with <T> for an expression of another. The first `leaves` of each hold no other.
// I is an integer, N a small one, F a float, S text, Y bytes, B a boolean, L a list of integers,
// W one of texts, D a dict and Z a set.
var forms = map[string]struct {
	leaves int
	all    string
}{
	"I": {9, `0 ¦ 1 ¦ -7 ¦ 255 ¦ 1000003 ¦ i ¦ j ¦ 4294967296 ¦ -65 ¦ <N> ¦ echo(<N>) ¦ echo(i) ¦ (<I> + <I>) ¦ (<I> - <I>) ¦
		(<N> * <I>) ¦ (<I> // <I>) ¦ (<I> % <I>) ¦ (<I> & <I>) ¦ (<I> | <I>) ¦ (<I> ^ <I>) ¦ (<N> << <N>) ¦ (<I> >> <N>) ¦ (-<I>) ¦ (~<I>) ¦
		len(<S>) ¦ len(<L>) ¦ len(<D>) ¦ len(<Y>) ¦ len(<Z>) ¦ <L>[<N>] ¦ <Y>[<N>] ¦ <S>.find(<S>) ¦ <S>.rfind(<S>) ¦ <S>.count(<S>) ¦
		<L>.count(<I>) ¦ <L>.index(<N>) ¦ <D>.get(<S>, <I>) ¦ (<B> + <I>) ¦ (<I> if <A> else <I>) ¦ (<I> or <I>) ¦ (<I> and <I>) ¦ f(<N>) ¦
		f(<N>, by=<N>) ¦ f(*[<N>, <N>]) ¦ (<N> ** 40 % 1000) ¦ (3 ** 40 * <N> // 3 ** 39) ¦ (lambda a, b=2: a - b)(<I>) ¦
		len(range(<N>, 9, <N>))`},
	"N": {7, `0 ¦ 1 ¦ 2 ¦ -1 ¦ -2 ¦ 3 ¦ 5`},
	"F": {5, `0.5 ¦ -2.25 ¦ 0.1 ¦ 1e-7 ¦ 1234.5678 ¦ echo(<F>) ¦ (<F> + <F>) ¦ (<F> - <N>) ¦ (<F> * <F>) ¦ (<I> / <I>) ¦ (<F> / <F>) ¦
		(<F> % <F>) ¦ (<N> // <F>) ¦ (-<F>) ¦ (<F> ** 2)`},
	"S": {10, `"" ¦ "a" ¦ "a,b,,c" ¦ " A b\tC " ¦ "é😀ß" ¦ "," ¦ "b" ¦ "x\r\ny\n" ¦ "\uffff" ¦ s ¦ echo(<S>) ¦ (<S> + <S>) ¦ (<S> * <N>) ¦
		<S>[<N>] ¦ <S>[<N>:] ¦ <S>[:<N>] ¦ <S>[::<N>] ¦ <S>[<N>:<N>:<N>] ¦ <S>.upper() ¦ <S>.lower() ¦ <S>.strip() ¦ <S>.lstrip(<S>) ¦
		<S>.rstrip(<S>) ¦ <S>.replace(<S>, <S>) ¦ <S>.replace(<S>, <S>, <N>) ¦ <S>.join(<W>) ¦ <S>.removeprefix(<S>) ¦ <W>[<N>] ¦ str(<I>) ¦
		str(<L>) ¦ str(<W>) ¦ str(<B>) ¦ <Y>.hex() ¦ <Y>.decode() ¦ f"{i}-{s!r}" ¦ f"{i:+08d}|{j:#x}|{i:,}|{j:^7b}" ¦
		f"{s:*>6.2}|{s:<{j % 9}}" ¦ f"{<F>:.2f}" ¦ f"{<F>:10.3e}" ¦ f"{<F>:g}" ¦ f"{<F>:,.0%}" ¦ f"{<B>}{None}" ¦ (<S> or <S>) ¦
		<S>.partition(<S>)[<N>]`},
	"Y": {4, `b"" ¦ b"ab" ¦ b"\xff\x00 a" ¦ b"a" ¦ <S>.encode() ¦ (<Y> + <Y>) ¦ <Y>[<N>:] ¦ <Y>[::-1] ¦ (<Y> * <N>) ¦ <Y>.strip() ¦
		<Y>.upper() ¦ <Y>.replace(<Y>, <Y>) ¦ <Y>.join(<Y>.split(<Y>))`},
	"B": {2, `True ¦ False ¦ echo(<B>) ¦ (not <A>) ¦ (<A> == <A>) ¦ (<A> != <A>) ¦ (<I> < <I>) ¦ (<I> <= <F>) ¦ (<N> < <N> <= <I>) ¦
		(<S> < <S>) ¦ (<L> > <L>) ¦ (<W> <= <W>) ¦ (<Y> >= <Y>) ¦ (<Z> <= <Z>) ¦ (<Z> > <Z>) ¦ (<A> < <A>) ¦ (<I> in <L>) ¦ (<B> in <L>) ¦
		(<S> in <S>) ¦ (<S> not in <W>) ¦ (<S> in <D>) ¦ (<N> in <Z>) ¦ (<Y> in <Y>) ¦ (<N> in range(<N>, <N>)) ¦
		(<I> in (x for x in <L>)) ¦ ([<B>] == [<N>]) ¦ ({"k": <B>} == {"k": <N>}) ¦ (<L> == <L>) ¦ (<D> == <D>) ¦ (<A> is None) ¦
		(<B> is True) ¦ (<B> and <B>) ¦ (<B> ^ <B>) ¦ all(<L>) ¦ any(x > <N> for x in <L>) ¦ <S>.startswith(<S>) ¦
		<S>.endswith((<S>, <S>)) ¦ <S>.isalpha() ¦ <S>.isspace() ¦ <S>.isdigit() ¦ (-0.0 == <N>)`},
	"L": {5, `[] ¦ [1, 9] ¦ [1, 10] ¦ [3, -1, 2, 2, 0] ¦ xs ¦ echo(<L>) ¦ [<I>, <I>] ¦ [*<L>, <I>] ¦ (<L> + <L>) ¦ (<L> * <N>) ¦
		(<N> * <L>) ¦ <L>[<N>:<N>] ¦ <L>[::<N>] ¦ sorted(<L>) ¦ sorted(<L>, key=lambda x: x % 3, reverse=<B>) ¦ list(range(<N>, <N>, <N>)) ¦
		list(<Y>) ¦ sorted(<Z>) ¦ [x * <N> for x in <L> if x != <N>] ¦ [x + y for x in <L> for y in range(2)] ¦
		[n * x for n, x in enumerate(<L>, <N>)] ¦ [x - y for x, y in zip(<L>, <L>)] ¦ list(<D>.values()) ¦ list(evens(<L>)) ¦ (<L> or <L>)`},
	"W": {2, `[] ¦ ["b", "a", ""] ¦ echo(<W>) ¦ [<S>, <S>] ¦ <S>.split() ¦ <S>.split(<S> or "a") ¦ <S>.split(<S> or ",", <N>) ¦
		<S>.split(maxsplit=<N>) ¦ <S>.rsplit(<S>, <N>) ¦ <S>.rsplit(None, <N>) ¦ <S>.splitlines() ¦ <S>.splitlines(True) ¦ list(<S>) ¦
		sorted(<W>) ¦ sorted(<D>) ¦ list(<D>.keys())`},
	"D": {3, `{} ¦ {"a": 1, "b": 2} ¦ d ¦ echo(<D>) ¦ {"k" + <S>: <I>} ¦ {**<D>, "a": <I>} ¦ {"k" + w: len(w) for w in <W>} ¦
		(<D> | <D>)`},
	"Z": {2, `{1} ¦ {2, 1, 3} ¦ {0, <N>, <N>} ¦ {x % 4 for x in <L>} ¦ (<Z> | <Z>) ¦ (<Z> & <Z>) ¦ (<Z> - <Z>) ¦ (<Z> ^ <Z>)`},
	"A": {1, `None ¦ <I> ¦ <F> ¦ <S> ¦ <B> ¦ <L> ¦ <W> ¦ <D> ¦ <Z> ¦ <Y> ¦ [<L>, <D>]`},
	// Node has no tuples, no keys but text, and no floats that are whole.
	"T": {2, `(1, 2) ¦ () ¦ (<I>, <S>) ¦ (<T> + <T>) ¦ <T>[<N>:] ¦ (<T> == <L>) ¦ (<T> < <T>) ¦ {<T>: 1, <N>: 2, <B>: 3} ¦ str(<F>) ¦
		str(<T>) ¦ repr(<A0>) ¦ (<I> * 2 ** 70 + <F>) ¦ (<A> + <A>) ¦ (<A> * <N>) ¦ <D>[<S>] ¦ (<A> in <A>) ¦ list(zip(<L>, <S>)) ¦
		list(<D>.items()) ¦ (range(<N>) == <L>)`},
	"A0": {1, `None ¦ <I> ¦ <F> ¦ <S> ¦ <L> ¦ <D> ¦ <Y>`},
	"X": {0, `i = <I> % 100000 ¦ j += <N> ¦ s = <S>[:9] ¦ xs = <L>[:6] ¦ xs.append(<N>) ¦ xs += <L>[:2] ¦ xs.insert(<N>, <N>) ¦
		j = xs.pop(<N>) % 99 ¦ xs[-1] = <N> ¦ xs[<N>:<N>] = <L>[:2] ¦ del xs[<N>] ¦ del xs[::2] ¦ xs.sort(reverse=<B>) ¦ xs.remove(<N>) ¦
		d["k" + <S>] = <N> ¦ d["a"] += <N> ¦ del d["b"] ¦ d.update(<D>) ¦ d.setdefault("c", <N>) ¦ i, j = j, i ¦ i, *xs = [<N>, *xs] ¦
		[i, [j, _]] = [<N>, <L>] ¦ ys = xs⏎ys.append(7) ¦ assert <B> or <B> ¦ count()⏎count() ¦ if <A>:⏎→<X>⏎elif <B>:⏎→<X>⏎else:⏎→<X> ¦
		for x in <L>[:4]:⏎→if x == <N>:⏎→→break⏎→j += x % 7⏎else:⏎→j -= 1 ¦
		for k, v in d.copy().items():⏎→if v < <N>:⏎→→continue⏎→s += k[:2]`},
}

const prelude = `i, j, s, xs, d = 3, 4, "ab", [1, 2, 3], {"a": 1, "b": 0}
def f(n, by=3, *rest):
    return n * by + j
def evens(items):
    for item in items:
        if item % 2 == 0:
            yield item
def count():
    global j
    j += 1
`

var hole = regexp.MustCompile(`<[A-Z]0?>`)

func generated(random *rand.Rand, kind string, depth int, indent string) string {
	choices := strings.Split(forms[kind].all, "¦")
	if depth <= 0 {
		choices = choices[:max(forms[kind].leaves, 3*strings.Count(kind, "X"))]
	}
	lines := strings.Split(strings.TrimSpace(choices[random.IntN(len(choices))]), "⏎")
	for i, line := range lines {
		inner := indent + strings.Repeat("    ", strings.Count(line, "→"))
		// Before 3.12, Python takes no quotes or backslashes in the fields of an f-string.
		if strings.HasPrefix(line, `f"`) {
			depth = 1
		}
		lines[i] = hole.ReplaceAllStringFunc(strings.ReplaceAll(line, "→", "    "), func(name string) string {
			return generated(random, strings.Trim(name, "<>"), depth-1-random.IntN(2), inner)
		})
	}
	return strings.Join(lines, "\n"+indent)
}

// backends give the programs `echo`, whose value comes back from the library where the backend can hold it.
var backends = []struct{ header, before string }{
	{"backend: python_module(echo)", "echo(0)"},
	{"backend: node(./echo.cjs)", "echo(0)"},
	{"backend: model(echo.star)", "echo(0)"},
	{"backend: jsonrpc(python3 ./echo.py)", "echo(0)"},
	{
		"backend: ctypes(c)\nfunctions: {strtoll: {arg_types: [c_char_p, c_void_p, c_int], restype: c_long}}",
		"def echo(v):\n  return strtoll(str(v), None, 10) if type(v) == 'int' else v.copy() if type(v) in ['list', 'dict'] else v\necho(0)",
	},
	{"backend: cli(true)", "def echo(v):\n  return v.copy() if type(v) in ['list', 'dict'] else v\nreach = run"},
}

var echoes = map[string]string{
	"echo.cjs":  "exports.echo = (value) => structuredClone(value);",
	"echo.star": "def echo(value):\n    return value\n",
	"echo.py": `import copy, json, sys
def echo(value): return copy.deepcopy(value)
if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        is_known = request["method"] == "echo"
        answer = {"result": request["params"][0]} if is_known else {"error": {"code": -32601, "message": "no such method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
`,
}

// TestProgramsAgreeWithCPython runs each program twice on every backend: it must equal CPython's result, and
// must not differ from it. Where CPython raises, both must fail.
// rarePrograms have forms that only a long run generates.
var rarePrograms = []string{
	"result = [{2, 1} in {1, 2}, {1} not in {3}]\n",
	"z = {1}\nz.discard({1})\nresult = sorted(z)\n",
	"result = {1} in d\n",
}

func TestProgramsAgreeWithCPython(t *testing.T) {
	t.Parallel()
	const batch = 2500
	random, dir := rand.New(rand.NewPCG(*programSeed, 24)), testenv.WriteFiles(t, echoes)
	for done := 0; done < *programCount && !t.Failed(); done += batch {
		programs, kinds := make([]string, min(batch, *programCount-done)), make([]string, batch)
		for i := range programs {
			for range random.IntN(3) {
				programs[i] += generated(random, "X", 2, "") + "\n"
			}
			kinds[i] = strings.Fields("I F S Y B B B L W D Z T")[random.IntN(12)]
			programs[i] += "result = [" + generated(random, kinds[i], 3, "") + ", i, j, s, xs, d]\n"
		}
		if done == 0 {
			copy(programs, rarePrograms)
		}
		whole := value.Strings(value.ListOf(programs, func(program string) string { return prelude + program }))
		answers := testenv.AskPython[string](t, realPython(), "testdata/programs/oracle.py", whole)
		for _, b := range backends {
			isExcepted := func(i int) bool { return kinds[i] == "T" && strings.Contains(b.header, "node") }
			holdToAnswers(t, dir, b.header, b.before, programs, answers, isExcepted)
		}
		t.Logf("%d programs have run", done+len(programs))
	}
}

func holdToAnswers(t *testing.T, dir, header, before string, programs, answers []string, isExcepted func(int) bool) {
	var text strings.Builder
	var wanted []bool
	fmt.Fprintf(&text, "%s\ntable t:\n  before: %s\n  columns: [id, steps]\n  rows:\n", header, value.Source(prelude+before))
	for i, program := range programs {
		for _, operator := range []string{"==", "!="} {
			if answers[i] == "skip" || isExcepted(i) {
				continue
			}
			steps := program + "assert result " + operator + " " + answers[i] + strings.Repeat("0", 1-min(1, len(answers[i])))
			fmt.Fprintf(&text, "  - [p%d, %s]\n", len(wanted), value.Source(steps))
			wanted = append(wanted, answers[i] != "" && operator == "==")
		}
	}
	ran := runAll(t, runtime.Options{}, jobOf(dir, text.String()))[0]
	if ran.Err != nil || len(ran.Results) != len(wanted) {
		t.Fatalf("%s: %d results, %v", header, len(ran.Results), ran.Err)
	}
	shown := 0
	for i, result := range ran.Results {
		if (result.Status == runtime.Pass) != wanted[i] && shown < 6 {
			t.Errorf("%s: %s, unlike in CPython: %s\n%s", header, result.Status, result.Message, result.Invariant.Text("steps"))
			shown++
		}
	}
}
