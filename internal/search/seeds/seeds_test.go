package seeds_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/search/seeds"
)

// recorded has each script as `TEST: STEP; STEP`.
type recorded struct {
	*seeds.Recording
	lines []string
}

func record(t *testing.T, backend *kinds.Backend, module, dir, command string) recorded {
	t.Helper()
	var output strings.Builder
	recording, err := seeds.Record(t.Context(), seeds.Options{Command: command, Dir: dir, Backend: backend, Module: module, Stderr: &output})
	if err != nil {
		t.Fatalf("%v\n%s", err, &output)
	}
	t.Log(&output)
	r := recorded{Recording: recording}
	for _, script := range recording.Scripts {
		text := syntax.Printer{JavaScript: backend.Driver == kinds.Node}.Steps(script.Steps)
		r.lines = append(r.lines, script.Test+": "+strings.ReplaceAll(strings.TrimSpace(text), "\n", "; "))
	}
	return r
}

// is checks that the command passed, and gave exactly these scripts.
func (r recorded) is(t *testing.T, want ...string) {
	t.Helper()
	got := slices.Sorted(slices.Values(r.lines))
	slices.Sort(want)
	if !slices.Equal(got, want) || r.Status != 0 {
		t.Errorf("status %d, skipped %v, scripts:\n%s\nwant:\n%s", r.Status, r.Skipped, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// program records a Python or Node program that uses a library called m.
func program(t *testing.T, backend *kinds.Backend, library, main string) recorded {
	t.Helper()
	if backend == kinds.NodeModule {
		dir := testenv.WriteFiles(t, map[string]string{"m.js": library, "main.js": `const m = require("./m.js");` + main})
		return record(t, backend, "./m.js", dir, "node main.js")
	}
	dir := testenv.WriteFiles(t, map[string]string{"m.py": library, "main.py": "import m\n" + main})
	return record(t, backend, "m", dir, "python3 main.py")
}

func (r recorded) skipped(t *testing.T, want map[string]int) {
	t.Helper()
	if !maps.Equal(r.Skipped, want) {
		t.Errorf("skipped %v, want %v", r.Skipped, want)
	}
}

func TestPythonArguments(t *testing.T) {
	t.Parallel()
	r := program(t, kinds.PythonModule, `
import enum
class Color(enum.Enum): RED = 1
def f(*args, **options):
    if args and type(args[0]) is list: args[0].clear()
def sorted(): pass
`, `
import datetime, decimal, io, unittest.mock
m.f([1, (2,)], {3: {b"\xff"}}, -0.0, float("inf"), 10**20, key="é\n")
m.f(datetime.date(2024, 2, 29), decimal.Decimal("1.50"), io.StringIO("a"))
m.f(m.Color.RED, m.f, int)
m.sorted()
m.f(lambda: 1); m.f(unittest.mock.Mock()); m.f(object()); m.f("x" * 100_000)
loop = []; loop.append(loop); m.f(loop)
`)
	r.is(t,
		`: f([1, (2,)], {3: {b"\xff"}}, -0.0, 1e999, 100000000000000000000, key="é\n")`,
		`: import datetime; import decimal; import io; f(datetime.date(2024, 2, 29), decimal.Decimal("1.50"), io.StringIO("a"))`,
		": f(Color.RED, f, builtins.int)",
		": lib.sorted()")
	r.skipped(t, map[string]int{
		"a function": 1, "a mock": 1, "an object that is not the library's": 1, "a very large or circular argument": 2,
	})
}

func TestNodeArguments(t *testing.T) {
	t.Parallel()
	r := program(t, kinds.NodeModule, `module.exports = () => {}; module.exports.ANY = Symbol();`, `
m([1.5, undefined, null], { a: 1n }, NaN, -0, 1e20, "é\n");
m(/a\/b/gi, Buffer.from("hi"), new Map([[1, 2]]), new Date(0), m.ANY);
m(() => 1); m(new (class {})()); m("x".repeat(100000));
`)
	r.is(t,
		`: lib([1.5, undefined, null], {"a": 1n}, NaN, -0.0, 1e+20, "é\n")`,
		`: lib(/a\/b/gi, b"hi", new globalThis.Map([[1, 2]]), new globalThis.Date("1970-01-01T00:00:00.000Z"), ANY)`)
	r.skipped(t, map[string]int{"a function": 1, "an object that is not the library's": 1, "a very large or circular argument": 1})
}

func TestPythonObjects(t *testing.T) {
	t.Parallel()
	program(t, kinds.PythonModule, `
class _Row:
    def __init__(self, cells): self._cells = cells
    def put(self, cell): self._cells.append(cell)
class Table(dict):
    @classmethod
    def of(cls, **cells): return cls(cells)
    def row(self, key): return _Row(self.setdefault(key, []))
    @property
    def size(self): return len(self)
    def __add__(self, other): return Table({**self, **other})
    def names(self):
        for key in self: yield name(key)
def name(key): return key.upper()
`, `
class Mine(m.Table): pass
a, b = Mine(x=1, odd=object()), m.Table.of(y=2)
a["z"] = 3
a.title = "t"
a.row("r").put(4)
assert (a + b).size == 5 and list(a.names()) == ["X", "ODD", "Z", "R"]
`).is(t, `: table = Table(x=1); table2 = Table.of(y=2); table["z"] = 3; table.title = "t"; row = table.row("r"); row.put(4); `+
		`table3 = table + table2; table3.size; table.names()`)
}

func TestAPublicMixinDoesNotBreakATuple(t *testing.T) {
	t.Parallel()
	program(t, kinds.PythonModule, `
import collections
class Mixin: pass
class Pair(collections.namedtuple("Pair", "a b"), Mixin): pass
`, "m.Pair(1, 2)").is(t, ": pair = Pair(1, 2)")
}

func TestClassesWrittenInC(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"main.py": `
import datetime
day = datetime.date(2024, 2, 29)
assert day.weekday() == 3 and isinstance(day.min, datetime.date)
`})
	record(t, kinds.PythonModule, "datetime", dir, "python3 main.py").is(t, ": date2 = date(2024, 2, 29); date2.weekday()")
}

func TestNodeObjects(t *testing.T) {
	t.Parallel()
	program(t, kinds.NodeModule, `
exports.counter = (n) => ({ next: () => ++n });
exports.adder = (a) => (b) => a + b;
exports.Box = class Box { width = 1; grow() { this.width++; return this; } };
exports.shared = new exports.Box();
exports.adder.home = exports.counter;
exports.later = async () => { await null; exports.adder(9); };
`, `
m.counter(1).next();
m.adder(1)(2);
const box = new m.Box().grow();
box.width = 7;
box.grow();
m.later();
m.shared.grow().grow();
`).is(t, ": result = counter(1); result.next()", ": result = adder(1); result(2)",
		": box = new Box(); box.grow(); box.width = 7; box.grow()", ": later()", ": shared.grow(); shared.grow()")
}

func TestNodeBuiltIn(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"main.mjs": `import { extname } from "node:path"; extname("a.b");`})
	record(t, kinds.NodeModule, "path", dir, "node main.mjs").is(t, `: extname("a.b")`)
}

func TestLongHistoriesKeepTheirChanges(t *testing.T) {
	t.Parallel()
	r := program(t, kinds.PythonModule, `
class Bag:
    def __init__(self): self.items = []
    def put(self, item): self.items.append(item)
    def has(self, item): return item in self.items
`, `
bag = m.Bag(); bag.put("a")
for i in range(30): bag.has(i)
for i in range(100): bag.put(i)
bag.has("last")
`)
	for _, script := range r.lines {
		if !strings.HasPrefix(script, `: bag = Bag(); bag.put("a"); `) || strings.Count(script, ";") >= 16 {
			t.Errorf("a script lacks its start, or is too long: %s", script)
		}
	}
	all := strings.Join(r.lines, "\n")
	for _, want := range []string{"bag.has(0)", "bag.has(29)", `bag.put(99); bag.has("last")`} {
		if !strings.Contains(all, want) {
			t.Errorf("no script has %s:\n%s", want, all)
		}
	}
}

func TestLoopsDoNotCrowdOutRareCalls(t *testing.T) {
	t.Parallel()
	for _, r := range []recorded{
		program(t, kinds.PythonModule, "def f(x): pass", "for i in range(50_000): m.f(i); m.f(0)\nm.f('rare')"),
		program(t, kinds.NodeModule, "exports.f = () => {};", "for (let i = 0; i < 50000; i++) { m.f(i); m.f(0); } m.f('rare');"),
	} {
		if r.Calls != 100_001 || len(r.lines) != 400 || !slices.Contains(r.lines, `: f("rare")`) {
			t.Errorf("%d calls gave %d scripts, the last %s", r.Calls, len(r.lines), r.lines[len(r.lines)-1])
		}
	}
}

func TestThinnedObjectsAreNotCountedAsSkipped(t *testing.T) {
	t.Parallel()
	program(t, kinds.PythonModule, "class A:\n def f(self): pass", "for i in range(2000): m.A().f()").skipped(t, nil)
	program(t, kinds.NodeModule, "exports.A = class { f() {} };", "for (let i = 0; i < 2000; i++) new m.A().f();").skipped(t, nil)
}

func TestValuesOfTheEnvironmentAreDropped(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "Bearer s3cr3t'\"é-token")
	t.Setenv("SHOP_URL", "db://me:hunter2@place")
	t.Setenv("SHOP_PIN", "4711")
	t.Setenv("SHOP_DEBUG", "1")
	for _, r := range []recorded{
		program(t, kinds.PythonModule, "def f(x): pass", `
import os
token = os.environ["SHOP_TOKEN"]
os.environ["LOADED"] = "from-a-file"
for x in [{"k": "<" + token + ">"}, token.encode(), token[7:], "hunter2", 4711, "from-a-file", "1"]: m.f(x)
`),
		program(t, kinds.NodeModule, "exports.f = () => {};", `
const token = process.env.SHOP_TOKEN;
process.env.LOADED = "from-a-file";
for (const x of [{ k: "<" + token + ">" }, Buffer.from(token), token.slice(7), "hunter2", 4711, "from-a-file", "1"]) m.f(x);
`),
	} {
		r.is(t, `: f("1")`)
		r.skipped(t, map[string]int{"a value of the command's environment": 6})
	}
}

func TestTheSavedCommandHoldsNoSecret(t *testing.T) {
	t.Setenv("SHOP_PLACE", "eu-west-9")
	dir := testenv.WriteFiles(t, map[string]string{"m.py": "def f(x): pass", "main.py": "import m, sys\nfor x in sys.argv[1:]: m.f(x)"})
	r := record(t, kinds.PythonModule, "m", dir, `N='a b' python3 main.py --fast --token abc1 --password=xyz2 eu-west-9`)
	r.is(t, `: f("--fast")`, `: f("--token")`)
	if r.Command != "N=… python3 main.py --fast --token … --password=… …" {
		t.Errorf("the command is saved as %s", r.Command)
	}
}

func TestFailingCommandsGiveTheirCalls(t *testing.T) {
	t.Parallel()
	for _, r := range []recorded{
		program(t, kinds.PythonModule, "def f(x): pass", "import os; m.f(1); os._exit(3)"),
		program(t, kinds.NodeModule, "exports.f = () => {};", "m.f(1); process.reallyExit(3);"),
	} {
		if r.Status != 3 || !slices.Equal(r.lines, []string{": f(1)"}) {
			t.Errorf("status %d, scripts %q", r.Status, r.lines)
		}
	}
}

func TestTheUsersSitecustomizeStillRuns(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{"m.py": "def f(x): pass", "site/sitecustomize.py": "MARK = 5"})
	t.Setenv("PYTHONPATH", filepath.Join(dir, "site"))
	record(t, kinds.PythonModule, "m", dir, `python3 -c "import m, sys; m.f(sys.modules['sitecustomize'].MARK)"`).is(t, ": f(5)")
}

func TestCommandsThatNeverReachTheLibrary(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"m.py": "def f(): pass"})
	for _, c := range []struct {
		backend       *kinds.Backend
		command, want string
	}{
		{kinds.PythonModule, "exit 4", "never reached m: it started no Python that heeds PYTHONPATH, and it exited with status 4"},
		{kinds.PythonModule, "python3 -c pass", "never reached m: it did not load the library"},
		{kinds.PythonModule, `python3 -c "import m"`, "never reached m: it loaded the library, but called none of its public names"},
		{kinds.NodeModule, "node -e 0", "Cannot find module 'm'"},
		{kinds.Ctypes, "exit 0", "but not from ctypes(m)"},
	} {
		_, err := seeds.Record(t.Context(), seeds.Options{Command: c.command, Dir: dir, Backend: c.backend, Module: "m"})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.command, err, c.want)
		}
	}
}
