package syntax

import (
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// printed are steps as the printer writes them.
var printed = []string{
	`a = b = [1, *c, (2,), {3: 4, **d}, {5}]`, `(a, *rest) = f(1, *xs, k=2, **kw)`, `x: int = 1`, `x.y[0] //= -2 ** -n`, `del a, b.c, d[1:]`,
	`assert 0 < n <= 9 and not a is not b, "why"`, `assume a not in b`, `a[:, 1] @ a[..., ::2] + 1j`, `(a + b) * c - (d - e)`, `(-a) ** b`,
	`f"{a!r:>{width}} {{b}} { {1: 2}[1]}"`, `[x for (x, _) in xs if x for y in x]`, `{k: v async for k in d}`, `sum((x for x in xs))`,
	`(lambda a, b=1, *c, d, **e: a if b else c)()`, `f(async (a, b) => await a, () => ({"k": 1n}), /x/g, undefined)`, `new A.B(1).c`,
	`import os.path`, `import "node:fs" as fs`, `from a.b import c, d as e`, `raises a.B "x" as error: await f()`, `raise(15)`, `from(items)`,
	"warns W:\n    x = 1\n    f(x)", "if a:\n    pass\nelif b:\n    f()\nelse:\n    g()", "async with a as (b, c):\n    with d:\n        f()",
	"for x in xs:\n    if x:\n        continue\n    break\nelse:\n    f()", "@d(1)\nclass A(B, metaclass=M):\n    x: int\n    y = x",
	"@d\nasync def f(a, /, b: int=1, *, c) -> str:\n    nonlocal n\n    n += (yield a)\n    raise E(a) from None\n    return (a, b)",
	`assert f(class, pass) == ?`, `(1).real`,
}

func TestPrintedStepsReadBack(t *testing.T) {
	for _, text := range printed {
		steps, err := Parse(text, 0)
		if got := (Printer{}).Steps(steps.Body); err != nil || got != text+"\n" {
			t.Errorf("%s\n got %s%v", text, got, err)
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"a, b = 1, 2": "(a, b) = (1, 2)", "with a, b as c: f()": "with a:\n    with b as c:\n        f()", "f'{x=}'": `f"x={x!r}"`,
		"  a\n      b\n\n# c\nd\r\n": "a\nb\nd", "f(1,\n2,  # c\n)": "f(1, 2)", "'a' \\\n 'b'": `"ab"`, "x => x": "(x) => x",
		"from a import (b,\n  c as d,\n)": "from a import b, c as d",
		"if a:\n\tb\n\n  # c\n\tc\nd":     "if a:\n    b\n    c\nd", "{a: 1, [b]: 2, (c): 3}": `{"a": 1, b: 2, c: 3}`,
	} {
		steps, err := Parse(text, BareKeys)
		if got := (Printer{}).Steps(steps.Body); err != nil || got != want+"\n" {
			t.Errorf("%s\n got %s%v", text, got, err)
		}
	}
}

var mistakes = []struct{ text, marked, says string }{
	{"while x: f()", "while", "for _ in range"}, {"try:\n  f()", "try", "`after:`"}, {"if x\n  f()", "x", "needs a `:`"},
	{"if x:\nf()", ":", "indented block"}, {"if x:\n    f()\n  g()", "g", "same column"}, {"else:\n  f()", "else", "no `if`"},
	{"@d\nx = 1", "d", "must follow a decorator"}, {"@d", "@", "must follow a decorator"}, {"assert a = 1", "=", "`==`"},
	{"f(() => { g() })", "=> {", "write `def"}, {"f(() => {})", "=> {", "write `def"}, {"f(x => n += 1)", "+=", "write `def"},
	{"f(x => x.a = 1)", "=", "write `def"}, {"f(...xs)", "...", "`*items`"}, {"a if b", "b", "else"}, {"f() = 1", "f()", "assigned"},
	{"return 1", "return 1", "only in a `def`"}, {"break", "break", "only in a `for`"}, {"f(lambda: await g())", "await", "async def"},
	{"n = 0\ndef f():\n  n += 1", "n", "nonlocal n"}, {"def f(a, a): pass", "a", "two parameters"}, {"def f(a=1, b): pass", "b", "default"},
	{"f'{a'", "{", "never closed"}, {"f'a}'", "}", "`}}`"}, {"*a, *b = c", "*a, *b", "only one"}, {"x = *a", "*", "only in"},
	{"raises E f()", "raises E", "raises CLASS"}, {"import a, b", "import a", "one module"}, {"a; b", ";", "one statement"},
	{strings.Repeat("if a: ", 2000) + "b", "if", "at most"},
}

func TestMistakes(t *testing.T) {
	for _, m := range mistakes {
		_, err := Parse(m.text, 0)
		if err == nil || m.text[err.Span.Start:err.Span.End] != m.marked || !strings.Contains(err.Message, m.says) {
			t.Errorf("%.60s\n got %+v\nwant %q at %q", m.text, err, m.says, m.marked)
		}
	}
}

// Each unfinished text has a cursor at `|`, whose name and the statement after it must both be in the tree.
func TestRecover(t *testing.T) {
	for _, text := range []string{
		"assert f(|", "x = f(a, [1, |", "f(a).|", "f(k=|", "for x in |", "if |", "with f(|) as", "raises |", "raises E: f(1 |", "def f(a=|",
		"f(1 +, |)", "x = [y for y in |", "f(f'{|", "a ? |", "import |", "class A(|", "if a:\n    f(|", "f(a=1, |)", "@|", "f(')\n|", "x = | if",
	} {
		steps, _ := Parse(strings.Replace(text, "|", grammar.Cursor, 1)+"\nlast()\n", Recover)
		written := Printer{}.Steps(steps.Body)
		if !strings.Contains(written, grammar.Cursor) && !strings.Contains(written, `\x01`) || !strings.Contains(written, "last()") {
			t.Errorf("%q is read as %q", text, written)
		}
	}
}

func TestResolve(t *testing.T) {
	steps, err := Parse(`
early
x = 1
if a:
    maybe = 2
def f(p):
    local = [i for i in p]
    def g():
        nonlocal local, x
        local = x = later
class C(Base):
    field = x
    def m(self): return field, super()
later = maybe
`, 0)
	var reads []string
	for _, read := range steps.Reads {
		reads = append(reads, read.Name.Text+map[bool]string{true: "!"}[read.IsEarly]+map[bool]string{true: "?"}[read.Name.IsHost])
	}
	if want := []string{"early!", "a!", "later", "Base!?", "field", "super?", "maybe"}; err != nil || !slices.Equal(reads, want) {
		t.Errorf("the reads are %v, %v; want %v", reads, err, want)
	}
	inner := steps.Body[3].(*Def).Body[1].(*Def).Scope
	if !slices.Equal(inner.Nonlocals, []string{"local"}) || !slices.Equal(inner.Globals, []string{"x"}) || inner.Locals != nil {
		t.Errorf("the scope of g is %+v", inner)
	}
}

func FuzzSteps(f *testing.F) {
	for _, text := range printed {
		f.Add(text)
	}
	for _, m := range mistakes[:len(mistakes)-1] {
		f.Add(m.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inside := func(span source.Span) {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%v is outside %q", span, text)
			}
		}
		for _, mode := range []Mode{0, Recover | BareKeys} {
			steps, err := Parse(text, mode)
			if err != nil {
				inside(err.Span)
			}
			Walk(steps.Body, func(s Stmt) { inside(s.Place().Span) })
			WalkExprs(steps.Body, func(e *Expr) { inside(e.Span) })
			written := Printer{}.Steps(steps.Body)
			if err != nil || mode != 0 {
				continue
			}
			// The printer may move a word to where it is a keyword. If its text parses, it is the same steps.
			again, err := Parse(written, 0)
			if err == nil && len(again.Body) != len(steps.Body) {
				t.Errorf("%q prints as %q, which has %d statements", text, written, len(again.Body))
			}
		}
	})
}
