package parity_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/parity"
)

type pair struct {
	name, original, port string
	files                map[string]string
	// want has the status of every name that is not the same.
	want map[string]parity.Status
}

const shelf = `
import random, time
def halve(n: int): return n // 2
def fill(items: list, count: int): items.extend([0] * min(count, 3))
def each(items, visit):
    for item in items: visit(item)
def head(text: str):
    if not text: raise ValueError("empty")
    return text[0]
def pad(text, width=4): return text.ljust(width)
def words(text): return list(set(text.split()))
def roll(): return random.random()
def stamped(n: int): return time.time_ns() if n != 7 else "seven"
def spin(n: int):
    while n == 5: pass
    return n
def gone(n: int): return n
class Shelf:
    def __init__(self): self._books = []; self.made = time.time_ns()
    def put(self, book: str): self._books.append(book)
    def take(self): return self._books.pop()
    def __len__(self): return len(self._books)
    def __repr__(self): return f"{__name__}.Shelf"
`

const bag = `
exports.total = async (items) => items.reduce((a, b) => a + b, 0);
exports.counter = (start) => ({ next: () => ++start, peek: () => start });
exports.Bag = class Bag { #items = []; add(x) { this.#items.push(x); return this; } first() { return this.#items[0]; } };
`

// Each function here hides its fault behind something that plain edits of the palette do not get past.
const guarded = `
import re
SERIAL = re.compile(r"SN-[A-F]{3}:\d{4}/(x|y)$")
def check(text): return text[-1] if SERIAL.match(text) else None
def wrap_token(text: str): return text + "#" + str(sum(text.encode()) * 7919)
def unwrap_token(token: str):
    text = token.rpartition("#")[0]
    if not text or wrap_token(text) != token: raise ValueError(token)
    return text[:]
def secret(n: int): return 0
def span(y1, y2, y3): return range(y1 % 5, y2 % 5, y3 % 5 + 1).stop
_count = [0]
def tag(word: str):
    _count[0] += 1
    return f"<b id=row{_count[0]}>{word}</b>"
class Table:
    def __init__(self): self._rows = {}
    def load(self, text: str):
        for line in text.splitlines():
            key, _, value = line.partition(" = ")
            if value:
                self._rows[key] = value
    def get(self, key: str): return self._rows[key].upper()
`

const options = `
exports.Box = class Box {
  #size;
  constructor(options) {
    const { capacity } = options;
    if (!Number.isInteger(capacity)) throw new TypeError("capacity must be a whole number");
    this.#size = capacity;
  }
  room() { return this.#size; }
};
const code = new RegExp(["^ab", "\\d{3}", "-z$"].join(""));
exports.isCode = (text) => code.test(text);
`

// These functions return nothing, and change the library, the hidden state of an object, or its attributes.
const silent = `
class Style:
    def __init__(self, mark: str = "!"): self._mark = mark
class Stack:
    def __init__(self): self._items = []
class Basket:
    def __init__(self): self.items = []
_style = Style()
def use(style: Style):
    global _style
    _style = style
def shout(word: str): return word + _style._mark
def push(stack: Stack, n: int): stack._items.append(n)
def top(stack: Stack): return stack._items[-1] if stack._items else 0
def put(basket: Basket, n: int): basket.items.append(n)
def total(basket: Basket): return sum(basket.items)
`

var pairs = []pair{
	{"silent", "python_module(a)", "python_module(b)", map[string]string{"a.py": silent, "b.py": strings.NewReplacer(
		"_style = style", "pass", "[-1]", "[0]", "sum(basket.items)", "sum(basket.items[:1])").Replace(silent)},
		map[string]parity.Status{"shout": parity.Differs, "top": parity.Differs, "total": parity.Differs}},
	{"guarded", "python_module(a)", "python_module(b)", map[string]string{"a.py": guarded, "b.py": strings.NewReplacer(
		"text[-1] if", "text[0] if", "text[:]", "text[1:]", "int): return 0", "int): return int(n == 48611)", ").stop", ").start",
		"</b>", "</i>", ".upper()", "",
	).Replace(guarded)}, map[string]parity.Status{
		"check": parity.Differs, "unwrap_token": parity.Differs, "secret": parity.Differs, "span": parity.Differs, "tag": parity.Differs,
		"Table.get": parity.Differs,
	}},
	{"options", "node(./a.cjs)", "node(./b.cjs)", map[string]string{"a.cjs": options, "b.cjs": strings.NewReplacer(
		"return this.#size", "return this.#size + 1", "code.test(text)", "false").Replace(options)},
		map[string]parity.Status{"Box.room": parity.Differs, "isCode": parity.Differs}},
	{"a twin", "python_module(a)", "python_module(b)", map[string]string{"a.py": shelf, "b.py": shelf},
		map[string]parity.Status{"roll": parity.NotCompared, "stamped": parity.NotCompared, "Shelf.made": parity.NotCompared}},
	{"python", "python_module(a)", "python_module(b)", map[string]string{"a.py": shelf, "b.py": strings.NewReplacer(
		"n // 2", "float(n // 2)", "min(count, 3)", "0", "in items: visit", "in items[::-1]: visit", "ValueError", "KeyError",
		"width=4): return text.ljust(width)", "): return text.ljust(4)", `"seven"`, `"eight"`, "def gone", "def _gone", ".pop()", ".pop(0)",
	).Replace(shelf)}, map[string]parity.Status{
		"halve": parity.Differs, "fill": parity.Differs, "each": parity.Differs, "head": parity.Differs, "pad": parity.Differs,
		"stamped": parity.Differs, "Shelf.take": parity.Differs, "gone": parity.Missing, "roll": parity.NotCompared,
		"Shelf.made": parity.NotCompared,
	}},
	{"node", "node(./a.cjs)", "node(./b.cjs)", map[string]string{"a.cjs": bag, "b.cjs": strings.NewReplacer(
		"++start", "start++", "#items[0]", "#items.at(-1)").Replace(bag)},
		map[string]parity.Status{"counter().next": parity.Differs, "Bag.first": parity.Differs}},
	{"across", "python_module(a)", "node(./b.cjs)", map[string]string{
		"a.py":  "def word_count(text: str): return text.count(' ')\ndef rest(a: int): return a % 3\n",
		"b.cjs": "exports.wordCount = (text) => text.split(' ').length - 1; exports.rest = (a) => a % 3;",
	}, map[string]parity.Status{"rest": parity.Differs}},
}

func compare(t *testing.T, p pair, dir, body string) (*parity.Report, string) {
	t.Helper()
	header := fmt.Sprintf("implementations: {port: {backend: %q}}\n", p.port)
	checked := checker.Check(source.New("t.zspec.zsdl", []byte(spectest.Text(p.original, header+body))), checker.Options{})
	original := runtime.Job{Spec: checked.Spec, Environment: runtime.Environment{Dir: dir}}
	port := original
	port.Implementation = "port"
	found, err := parity.Run(t.Context(), parity.Options{Original: original, Port: port, Time: 2 * time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	text, _ := found.Invariants(original.Spec)
	return found, header + text
}

func countOf(t *testing.T, p pair, dir, body, implementation string, status runtime.Status) (count int) {
	t.Helper()
	job := runtime.Job{Spec: spectest.Load(t, p.original, body), Implementation: implementation, Environment: runtime.Environment{Dir: dir}}
	for _, result := range spectest.Run(t, job).Results {
		if result.Status == status {
			count++
		}
	}
	return count
}

func TestEachNameGetsItsVerdictAndEachExampleIsTrue(t *testing.T) {
	for _, p := range pairs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			dir := testenv.WriteFiles(t, p.files)
			found, written := compare(t, p, dir, "")
			shown, _ := json.MarshalIndent(found, "", " ")
			examples, listed := 0, 0
			for _, v := range found.Names {
				want, isListed := p.want[v.Name]
				if isListed {
					listed++
				} else {
					want = parity.Same
				}
				examples += len(v.Examples)
				if v.Status != want || len(v.Examples) > 1 {
					t.Errorf("%s is %s with %d examples, want %s", v.Name, v.Status, len(v.Examples), want)
				}
			}
			if listed != len(p.want) || t.Failed() {
				t.Fatalf("%s", shown)
			}
			if examples > 0 && (countOf(t, p, dir, written, "", runtime.Pass) != examples ||
				countOf(t, p, dir, written, "port", runtime.Fail) != examples) {
				t.Errorf("not all of these pass on the original and fail on the port:\n%s", written)
			}
		})
	}
}

func TestAnAcceptedDifferenceStaysQuiet(t *testing.T) {
	p := pair{original: "python_module(a)", port: "python_module(b)", files: map[string]string{
		"a.py": "def size(text: str): return len(text)", "b.py": "def size(text): return len(text) or 1"}}
	dir := testenv.WriteFiles(t, p.files)
	const accepted = "invariant empty: {steps: 'assert size(\"\") == 0', differs: {port: it counts from 1}}\n"
	found, written := compare(t, p, dir, accepted)
	if len(found.With(parity.Same)) != 1 || countOf(t, p, dir, written+accepted, "port", runtime.Pass) != 1 {
		t.Errorf("got %s", found.Summary())
	}
	testenv.WriteFile(t, dir+"/b.py", p.files["a.py"]+"\n")
	if countOf(t, p, dir, written+accepted, "port", runtime.Fail) != 1 {
		t.Error("a difference that went away is not reported")
	}
}
