package runtime_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Every function, constructor and getter of these libraries leaves a file behind if it runs.
var outlined = map[string]string{
	"shop.py": `from __future__ import annotations
def ran(): open("ran", "w").close()
class SoldOut(KeyError): pass
class Cart:
    def __init__(self, owner):
        ran()
        self.owner = owner
    def add(self, item, *, count=1) -> Cart | None:
        """Adds an item."""
        ran()
    @property
    def label(self) -> str: ran()
class Anything:
    def __getattr__(self, name): ran()
def new_cart(**options) -> "Cart": ran()
`,
	// Python 3.14 defers annotations by itself, and evaluates them when they are read.
	"deferred.py": `import __future__, sys
exec(compile("""class Cart:
    price: Decimal
    def add(self, price: Decimal) -> Cart: ...
""", __file__, "exec", 0 if sys.version_info >= (3, 14) else __future__.annotations.compiler_flag))
Cart.add.__doc__ = "Adds an item."
`,
	"shop.cjs": `const ran = () => require("fs").writeFileSync("ran", "");
class Cart {
  constructor(owner) { ran(); this.owner = owner; }
  /** Adds an item. */
  add(item, { count, note } = {}) { ran(); }
  get label() { ran(); }
}
module.exports = { Cart, SoldOut: class extends Error {}, get lazy() { ran(); } };
`,
}

func TestOutlineCallsNothing(t *testing.T) {
	type want struct {
		route, has string
		certainty  outline.Certainty
		parameters string
		line       int
	}
	for backend, wants := range map[string][]want{
		"python_module(shop)": {
			{route: "", has: "Cart new_cart", certainty: outline.Closed, line: 1},
			{route: "new_cart ()", has: "add label owner", certainty: outline.Likely},
			{route: "Cart () add", parameters: "item|*|count=1", line: 8},
			{route: "Cart () add () label", has: "upper", certainty: outline.Likely, line: 11},
			{route: "Anything ()"},
			{route: "@exceptions", has: "SoldOut shop.SoldOut RecursionError", certainty: outline.Likely},
			{route: "@modules", has: "shop json sys"},
			{route: "@modules xml", has: "etree"},
		},
		"python_module(deferred)": {
			{route: "Cart () add", parameters: "price: Decimal", line: 3},
			{route: "Cart () add ()", has: "add price", certainty: outline.Likely},
		},
		"node(./shop.cjs)": {
			{route: "", has: "Cart lazy", certainty: outline.Closed},
			{route: "Cart ()", has: "add label owner", certainty: outline.Likely},
			{route: "Cart () add", parameters: "item|{ count, note } = {}", certainty: outline.Closed, line: 5},
			{route: "Cart () label"},
			{route: "lazy"},
			{route: "@exceptions", has: "SoldOut TypeError", certainty: outline.Likely},
			{route: "@modules", has: "path"},
		},
		"ctypes(z)": {{route: "", has: "crc32", certainty: outline.Closed}, {route: "malloc"}, {route: "@modules", has: "z c"}},
	} {
		dir := testenv.WriteFiles(t, outlined)
		header := "spec: a\nversion: N/A\nbackend: " + backend + "\nprovenance: {}\n"
		checked := checker.Check(source.New(filepath.Join(dir, "a.zspec.zsdl"), []byte(header)), checker.Options{})
		checked.Spec.Problems = nil
		session, err := runtime.Open(t.Context(), runtime.Job{Spec: checked.Spec, Environment: runtime.Environment{Dir: dir}}, runtime.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range wants {
			got, err := session.Outline(t.Context(), strings.Fields(w.route))
			if got == nil {
				t.Errorf("%s has nothing at %q: %v", backend, w.route, err)
				continue
			}
			lacks := slices.DeleteFunc(strings.Fields(w.has), func(name string) bool { return got.Member(name) != nil })
			if len(lacks) > 0 || got.Certainty != w.certainty || strings.Join(got.Parameters, "|") != w.parameters || got.Line != w.line {
				t.Errorf("%s at %q lacks %q, is %q, takes %q and is on line %d", backend, w.route, lacks, got.Certainty, got.Parameters, got.Line)
			}
			if strings.HasSuffix(w.route, "add") && got.Doc != "Adds an item." {
				t.Errorf("%s at %q says %q", backend, w.route, got.Doc)
			}
		}
		if got, err := session.Outline(t.Context(), outline.Route{"absent"}); got != nil || err != nil {
			t.Errorf("%s has an absent name: %+v, %v", backend, got, err)
		}
		session.Close()
		if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
			t.Errorf("%s was called", backend)
		}
	}
}
