package trace

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// Every test model is f(s, b, n, k, yes, l).
var params = &domain.Domain{Params: []domain.Param{
	{Name: "s", Kind: domain.Str}, {Name: "b", Kind: domain.Bytes}, {Name: "n", Kind: domain.Int}, {Name: "k", Kind: domain.Int},
	{Name: "yes", Kind: domain.Bool, Min: big.NewInt(0), Max: big.NewInt(1)}, {Name: "l", Kind: domain.Int, IsList: true},
}}

const prelude = `TABLE = {"a": 1, ",": 2, "aa": 3, 1: 4, (1, 2): 5}
def g(a, b = 2, *rest, c = 3, **more): return [a, b, rest, c, more]
def f(s, b, n, k, yes, l):
`

// followed are bodies that tracing must follow exactly, and unfollowed those
// that it need only be honest about. A line is a body; "; " parts statements,
// and a lone expression is returned.
//
//nolint:lll // Each line is one case.
const followed = `
n + k, n - k, n * k, -n, ~n, +n, abs(n), n & k, n | k, n ^ k, n * (1 << 70)
n // k, n % k
n << k
n >> k, n >> 2
n == k, n != k, n < k, n <= k, n > k, n >= k, not n, bool(n), int(yes), yes == True, yes < (n > 0), n == s, s == b, n == None
n and k, yes or s, n if yes else k, not yes and n
min(n, k), max(l + [n]), min([n, k], key = lambda v: -v), sorted(l), sorted(l, key = abs, reverse = yes)
any(l), all(l), any([v > 1 for v in l]), n in l, n not in (1, 2, "a"), n in [k, 3], l == [n, k], (n, k) < (k, n), l <= [n]
n in range(3), n in range(-2, 4, 2), n in range(3, 0, -1), n in range(0), list(range(n)), range(5)[k]
l[n]
l[n:k], l[::-1], l[n::-2], l * k, k * (n,), l + l, len(l), tuple(l), reversed(l), zip(l, s.elems()), enumerate(l, k)
[10, 20, 30][n], "xyz"[n], (True, False)[k]
["x", 1][n]
m = list(l); m.append(n); m.extend(l); m.insert(k, 9); m[0] += 1; m += [k]; return m, m.pop(), m
return l.pop(n), l
l.remove(n); return l, l.index(k)
x, (y, z) = n, l; return x, y, z
s[n], b[k]
s[n:k], s[::-1], b[1:], s + "x" + s, s * k, b + b, len(s[1:]), type(s), type(b), type(n), type(yes)
s == "a", s != "a,", s < "a,", s >= s[::-1], b == b"a", b > b"1", "a" in s, s in "a,1", s[:1] in "a1 ", "" in s, b"a" in b, s in ("a", "aa")
n + 95 in b, n in b"\x01\x02"
ord(s[0]), ord(b[0])
ord(s)
chr(n + 97), chr(n * 300 + 2000), chr(0xd800 + n), chr(0x10000 + n), bytes([n + 9, 1])
chr(n)
list(s.elems()), list(s.elem_ords()), list(s.codepoints()), list(s.codepoint_ords()), list(b.elems()), len(s.elems()), str(b), bytes(s), str(s)
s.elem_ords()[n]
s.isdigit(), s.isalpha(), s.isalnum(), s.isspace(), s.strip(), s.lstrip(), s.rstrip(), s.split()
s[:1].lower(), s[:1].upper(), s[:1].islower(), s[:1].isupper()
s.strip("a,"), s.lstrip("a"), s.rstrip(" 1"), s.removeprefix("a"), s.removesuffix("a,"), s.splitlines()
s.split(","), s.split(",", k), s.rsplit(",", k), s.rsplit("aa"), s.partition(","), s.rpartition(","), s.replace("a", "bb"), s.replace(",", s, k)
s.find(","), s.rfind("a"), s.find("a", n), s.find("a", n, k), s.count("a"), s.count("aa", 1), "a,1".find(s + ",")
s.index(","), s.rindex(",")
s.startswith("a"), s.endswith(("a", ",1")), s.startswith("a", n), s.endswith("1", n, k), "a,".startswith(s), s.join(["x", s]), "".join([c for c in s.elems() if c != ","])
sum(l), sum(l, n), divmod(n, k), n + (1 << 40) in range(1 << 41), s.encode(), b.isdigit(), b.isalpha(), b.isalnum(), b.isspace()
b.split(b","), b.startswith((b"a", b"1")), b.find(b"a", n), b.partition(b","), b.replace(b"a", b"\xff"), b.strip(b"a"), b",".join([b, b])
b.decode()
int(s)
int(s, 16)
int("0x" + s, base = 16)
int(s, 2)
TABLE[s]
TABLE.get(s), TABLE.get(n, 0), s in TABLE, (n, k) in TABLE, l in TABLE
d = {s: n}; d["a"] = k; d[s[:1]] = 7; d.setdefault(n, []); return d.keys(), d.values(), d.items(), len(d), [key for key in d], d.pop("a"), list(d)
{n: 1, k: 2}.keys()
d = {v: i for i, v in enumerate(l)}; d.update([(n, 9)], z = 1); d |= {k: 0}; return (d | TABLE).items(), dict(d).items(), sorted({n: 1}), n in d
d = {n: 1}; d.pop(n); d[1] = 2; return d.keys(), k in d
seen = set(l); seen.add(n); seen.discard(k); return len(seen), list(seen), 1 in seen, k in set([1, 2])
g(n), g(n, k, s, c = yes, z = b), g(*l), g(b = 1, **{"a": n})
add = l.append; add(n); find = s.find; size = len; return l, find("a"), size(s)
def count(m): return 0 if m <= 0 else 1 + count(m - 1); return count(n), [(lambda: v + k)() for v in l], [[x * y for x in l] for y in l if y]
while n > 0: n, k = n - 1, k * 2; return k
for v in l: l.append(v)
if yes: unset = 1; return unset
if n > k: reject("r"); mark("m"); unspecified("u" + "v"); print(s); return
if s: fail(s)`

const unfollowed = `
str(n), repr(s), "%d %s" % (n, s), "{}".format(l), hash(s), float(n), n * 1.5, n == 1.0, s.title(), s.capitalize(), s.lower(), s.istitle()
n / k
b.hex(), b.lower(), b.split(), b.strip(), b.strip(b"\xff"), b.replace(b"", b"-"), pow(n, 3)
b.find("a")
str(n) == "1", len(str(n)), str(n)[0], str(n) + s, int(n / 2), TABLE.get(str(n)), 1 if str(n)[1:] else 2
s.split(None, 1), s.strip("é"), s.splitlines(True), s.replace("", "-"), s.strip(s)
int(s, 0)
float(s)
{n: 1} == {k: 1}, set(l) == set([n]), set(l) | set([1]), set(l).union([n]), {n: 1}.popitem()
mark("m" + s); return max(n, 0.5)
n + s`

func modelOf(body string) string {
	if !strings.Contains(body, "; ") && !strings.HasPrefix(body, "return") &&
		!strings.HasPrefix(body, "for ") && !strings.HasPrefix(body, "if ") {
		body = "return " + body
	}
	return prelude + "    " + strings.ReplaceAll(body, "; ", "\n    ") + "\n"
}

// randomInput draws from few values, so that inputs often share a path.
func randomInput(random *rand.Rand) domain.Input {
	text := func(length int) string {
		alphabets := [][]string{{"a", ",", "1"}, {"a", "A", " ", "\n"}, {"1", "0", "-", "f", "+"},
			{"é", "٣", "\u00a0", "\xff", "\xc3", "€", "😀", "a"}}
		alphabet, s := alphabets[random.IntN(len(alphabets))], ""
		for len(s) < length {
			s += alphabet[random.IntN(len(alphabet))]
		}
		return s[:length]
	}
	number := func() domain.Item { return domain.Item{Int: starlark.MakeInt(random.IntN(8) - 3)} }
	size := random.IntN(5)
	in := domain.Input{{{Text: text(size)}}, {{Text: text(size)}}, {number()}, {number()}, {{Int: starlark.MakeInt(random.IntN(2))}}, nil}
	for range size {
		in[5] = append(in[5], number())
	}
	return in
}

// observed is what can be compared between the two interpreters.
type observed struct {
	ending  Ending
	markers string
	result  string
}

func onStarlark(ctx context.Context, oracle *model.Program, in domain.Input) observed {
	outcome := oracle.Call(ctx, "f", params.Values(in))
	o := observed{}
	for _, marker := range outcome.Markers {
		o.markers += marker.Name + " "
	}
	switch {
	case outcome.PassedLimit:
		o.ending = CutOff
	case outcome.Failure != nil:
		o.ending = Failed
	case outcome.Rejection != "":
		o.ending = Rejected
	case outcome.Opaque:
		o.result = outcome.Value.(string)
	default:
		o.result = model.ToStarlark(outcome.Value).String()
	}
	return o
}

func observe(run *Run, result func(starlark.Value) starlark.Value) observed {
	o := observed{ending: run.Ending}
	for _, marker := range run.Markers {
		o.markers += marker.Name + " "
	}
	if run.Ending == Accepted {
		o.result = result(run.Value).String()
	}
	return o
}

func load(ctx context.Context, text string) (*model.Program, *Machine, error) {
	oracle, err := model.Open(ctx, source.New("m.star", []byte(text)))
	if err != nil {
		return nil, nil, err
	}
	program, err := Compile(oracle)
	if err != nil {
		return oracle, nil, err
	}
	return oracle, program.NewMachine("f", params), nil
}

func itself(v starlark.Value) starlark.Value { return v }

// substitution works out the terms of a run for another input of its shape.
type substitution struct {
	run   *Run
	other domain.Input
	eval  term.Evaluator
	// opaque is set on meeting a value that tracing makes no claim about.
	opaque bool
}

func (s *substitution) term(t *term.Term) starlark.Int {
	nodes := s.eval.Collect(t)
	for _, node := range nodes {
		if node.Op != term.Variable {
			continue
		}
		if v := s.run.Vars[node.Var]; v.IsByte() {
			s.eval.Set(node, starlark.MakeInt(int(s.other.At(v.Place).Text[v.Offset])))
		} else {
			s.eval.Set(node, s.other.At(v.Place).Int)
		}
	}
	s.eval.Update(nodes)
	return s.eval.Value(t)
}

func (s *substitution) takesThePath() bool {
	return !slices.ContainsFunc(s.run.Branches, func(b Branch) bool { return (s.term(b.Cond).Sign() != 0) != b.Cond.Holds() })
}

func (s *substitution) value(v starlark.Value) starlark.Value {
	switch v := v.(type) {
	case symbolicInt:
		return s.term(v.Term)
	case symbolicBool:
		return s.term(v.Term).Truth()
	case *symbolicText:
		bytes := []byte(v.s)
		for i, cell := range v.cells {
			if cell != nil {
				n, _ := s.term(cell).Int64()
				bytes[i] = byte(n)
			}
		}
		return text{s: string(bytes), isBytes: v.isBytes}.concrete()
	case starlark.Tuple:
		items := make(starlark.Tuple, len(v))
		for i := range v {
			items[i] = s.value(v[i])
		}
		return items
	case *starlark.List:
		return starlark.NewList(s.value(starlark.Tuple(slices.Collect(v.Elements()))).(starlark.Tuple))
	case *starlark.Dict:
		dict := new(starlark.Dict)
		for key, item := range v.Entries() {
			_ = dict.SetKey(key, s.value(item))
		}
		return dict
	case *opaque:
		s.opaque = true
	}
	return v
}

// compare checks a model on the inputs in both modes against go.starlark.net,
// and checks what each exact trace claims about the other inputs on its path.
func compare(ctx context.Context, oracle *model.Program, m *Machine, inputs []domain.Input, results bool) (inexact, claims int, err error) {
	wants := make([]observed, len(inputs))
	for i, in := range inputs {
		wants[i] = onStarlark(ctx, oracle, in)
	}
	differs := func(got, want observed) bool {
		return got.ending != CutOff && want.ending != CutOff &&
			(got.ending != want.ending || got.markers != want.markers || results && got.result != want.result)
	}
	show := func(in domain.Input) string { return value.Repr(value.List(params.Values(in))) }
	shown := itself
	if !results {
		shown = func(starlark.Value) starlark.Value { return starlark.None }
	}
	for i, in := range inputs {
		if got := observe(m.Run(in), shown); differs(got, wants[i]) {
			return 0, 0, fmt.Errorf("on %s, running gave\n%+v, not\n%+v", show(in), got, wants[i])
		}
		run := m.Trace(in)
		if got := observe(run, shown); differs(got, wants[i]) {
			return 0, 0, fmt.Errorf("on %s, tracing gave\n%+v, not\n%+v", show(in), got, wants[i])
		}
		if run.Inexact > 0 || run.Ending == CutOff {
			inexact++
			continue
		}
		for j, other := range inputs {
			s := substitution{run: run, other: other}
			if i == j || other.Size() != in.Size() || !s.takesThePath() {
				continue
			}
			if results {
				shown = s.value
			}
			// A run that fails reaches no more markers, so that much may be hidden.
			if got := observe(run, shown); !s.opaque && differs(got, wants[j]) &&
				(results || wants[j].ending != Failed || !strings.HasPrefix(got.markers, wants[j].markers)) {
				return 0, 0, fmt.Errorf("the trace of %s says that %s gives\n%+v, not\n%+v", show(in), show(other), got, wants[j])
			}
			if claims++; results {
				shown = itself
			}
		}
	}
	return inexact, claims, nil
}

func randomInputs(count int) (inputs []domain.Input) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		inputs = append(inputs, randomInput(random))
	}
	return inputs
}

func TestAgreesWithStarlark(t *testing.T) {
	inputs := randomInputs(250)
	for _, body := range strings.Split(followed+unfollowed, "\n")[1:] {
		oracle, m, err := load(t.Context(), modelOf(body))
		if err != nil {
			t.Fatalf("%s: %v", body, err)
		}
		inexact, claims, err := compare(t.Context(), oracle, m, inputs, true)
		if err != nil {
			t.Errorf("%s: %v", body, err)
		} else if strings.Contains(followed+"\n", "\n"+body+"\n") && (inexact > 0 || claims == 0) {
			t.Errorf("%s: %d runs were inexact, and %d claims were checked", body, inexact, claims)
		}
	}
}

func TestLimitsCutARunOff(t *testing.T) {
	for _, body := range []string{"while True: pass; return", "f(s, b, n, k, yes, l)",
		"while True: s += s + 'a'; return", "list(range(1 << 40))"} {
		_, m, err := load(t.Context(), modelOf(body))
		if err != nil {
			t.Fatal(err)
		}
		if in := randomInputs(1)[0]; m.Run(in).Ending != CutOff || m.Trace(in).Ending != CutOff {
			t.Errorf("%s was not cut off", body)
		}
	}
}

// FuzzModel checks that no text harms the checker or either interpreter, and
// that the two agree on how a run ends and which markers it passes.
func FuzzModel(f *testing.F) {
	for _, body := range strings.Split(followed+unfollowed, "\n")[1:] {
		f.Add(modelOf(body))
		f.Add(modelOf(strings.Replace("if ("+body+")[0]: mark('first'); return", "if (return", "if (", 1)))
	}
	inputs := randomInputs(12)
	f.Fuzz(func(t *testing.T, text string) {
		oracle, m, err := load(t.Context(), text)
		if oracle == nil {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		// An input that is cut off tells little, and Starlark's far higher limit takes seconds to reach.
		quick := slices.DeleteFunc(slices.Clone(inputs), func(in domain.Input) bool { return m.Trace(in).Ending == CutOff })
		if _, _, err := compare(t.Context(), oracle, m, quick, false); err != nil {
			t.Fatal(err)
		}
	})
}
