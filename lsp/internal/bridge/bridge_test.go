package bridge

import (
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
)

// everyForm has each kind of statement and expression.
const everyForm = `import json
import os.path
import "node:fs" as fs
from os.path import join, split as cut
a = b = f(1, -2.5, "é\n\x02\"", b"x", True, None, *rest, k=1, **more)
a, (b, *c) = [1, (2, 3), {4}, {"k": 5, **more}, 1n, 1j, /x/i, undefined, ...]
n: int = a.b[0][1:2].c[::2, 1]
n += a // 2 @ b ** -1
a.b = a[0] = new C(1).d
del a.b, a[0]
assert not a < b <= c and a in b or a is not None, f"{a!r:>{n}} b"
assume (a if b else c) == ?
raises errors.Bad "text" as e: f(lambda x, y=1, *z: x, (p, q) => p, async x => await x)
warns UserWarning as w:
  f([x for x, y in a if y for z in x], {k: v for k, v in a}, (x for x in a), {x for x in a})
for var, function in enumerate(range(3)):
  if var:
    continue
  elif function:
    break
  else:
    pass
else:
  len(builtins)
@wraps(f)
async def g(x: int, /, y=2, *args, z, **kwargs) -> str:
  nonlocal n
  async with x as y, y:
    async for item in x:
      yield item
  raise ValueError("a") from None
def h():
  yield from f()
  return
class Child(Base):
  size: int = 1
  def __init__(self, x):
    super().__init__(x)
    self.x = x
  async def items(self):
    yield self.x
`

var libraries = []introspect.Library{{Backend: kinds.PythonModule, Name: "re"}, {Backend: kinds.NodeModule, Name: "path"}}

func withSteps(library introspect.Library, steps string) introspect.Invariant {
	node := &grammar.Node{Kind: grammar.ScalarNode, Style: grammar.PlainStyle, Text: steps, Span: source.Span{End: len(steps)}}
	return introspect.Invariant{Library: library, Field: func(name string) introspect.Written {
		if name != "steps" {
			return introspect.Written{}
		}
		return introspect.Written{File: &source.File{Text: steps}, Node: node}
	}}
}

// One statement that an engine cannot parse may cost the types of all the others.
func TestTheEnginesCanParseEveryForm(t *testing.T) {
	if _, err := syntax.Parse(everyForm, 0); err != nil {
		t.Fatal(err, ": ", everyForm[err.Span.Start:])
	}
	for _, library := range libraries {
		b := Bridge{Dir: t.TempDir()}
		program, err := typeengine.Find(typeengine.Search{Family: library.Backend.Driver, Dir: b.Dir,
			Bundled: typeengine.Bundle{Folder: testenv.Engines(t)}})
		if err == nil {
			b.Engine, err = typeengine.Start(program)
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(b.Engine.Close)
		d := b.translate(withSteps(library, everyForm), nil, reading)
		complaints, err := b.complaints(t.Context(), d)
		if err != nil || len(complaints) == 0 {
			t.Fatalf("the library lacks these names, but got %v, %v", complaints, err)
		}
		for _, c := range complaints {
			// Pyright's syntax errors belong to no rule. TypeScript numbers its own from 1000, and 1015 to 1019 are about parameters' order.
			number, isNumber := c.Code.(float64)
			if c.Code == nil && strings.HasPrefix(c.Message, "Expected") || isNumber && number < 1200 && number/5 != 203 {
				t.Errorf("%s: %v in %s", c.Message, c.Code, strings.Split(d.Text, "\n")[c.Range.Start.Line])
			}
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for at := 0; at < len(everyForm); at += 7 {
		start := strings.LastIndex(everyForm[:at], "\n") + 1
		f.Add(everyForm[start:at] + grammar.Cursor)
		f.Add(everyForm[:at] + grammar.Cursor + everyForm[at:])
	}
	f.Add("import \"\x04\" as a\nraises \x02: a.\x04(\x020\x03)")
	f.Fuzz(func(t *testing.T, steps string) {
		steps = strings.ToValidUTF8(steps, "")
		for _, library := range libraries {
			b := Bridge{Engine: &typeengine.Engine{Program: typeengine.Program{Family: library.Backend.Driver}}, Dir: "/specs"}
			for _, p := range []purpose{reading, completing} {
				d := b.translate(withSteps(library, steps), nil, p)
				if strings.ContainsAny(d.Text, grammar.Cursor+openMark+startText+closeMark) {
					t.Fatalf("a mark is left in %q", d.Text)
				}
				for _, m := range d.marks {
					if m.kind == nameMark && m.use != nil && !strings.HasSuffix(d.file.Slice(m.span), withoutCursor(m.use.Name)) &&
						m.use.Role <= introspect.Keyword {
						t.Fatalf("%q stands for %q in %s", d.file.Slice(m.span), m.use.Name, d.Text)
					}
				}
			}
		}
	})
}
