package seeds_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

const pythonShop = `
def _round(cents): return cents // 10 * 10
def price(cents, off=0):
    """
    >>> price(99)
    90
    """
    if cents < 0: raise ValueError(cents)
    return _round(cents - off)
class Cart:
    def __init__(self): self._items = []
    def add(self, cents): self._items.append(cents)
    def total(self): return price(sum(self._items))
    def __len__(self): return len(self._items)
`

func TestUnittest(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"shop.py": pythonShop, "test_shop.py": `
import unittest
from shop import Cart, price
class Shop(unittest.TestCase):
    def test_cart(self):
        cart = Cart()
        cart.add(25)
        self.assertEqual((cart.total(), len(cart)), (20, 1))
    def test_refusal(self):
        self.assertRaises(ValueError, price, -1, off=2)
`})
	record(t, kinds.PythonModule, "shop", dir, "python3 -m unittest test_shop").is(t,
		"Shop.test_cart: cart = Cart(); cart.add(25); cart.total(); len(cart)",
		"Shop.test_refusal: price(-1, off=2)")
}

func TestPytest(t *testing.T) {
	t.Parallel()
	// pytest itself uses fnmatch, and none of those calls may be taken for the tests'.
	dir := testenv.WriteFiles(t, map[string]string{"test_names.py": `
import fnmatch, pytest
@pytest.mark.parametrize("name", ["a.c", "b.c"])
def test_match(name):
    assert fnmatch.fnmatch(name, "*.c")
class TestRefusals:
    def test_number(self):
        pytest.raises(TypeError, fnmatch.translate, 1)
`})
	record(t, kinds.PythonModule, "fnmatch", dir, phrase.ShellWord(testenv.PythonWith(t, "pytest"))+" -m pytest -q").is(t,
		`test_match: fnmatch("a.c", "*.c")`, `test_match: fnmatch("b.c", "*.c")`, "TestRefusals.test_number: translate(1)")
}

func TestDoctest(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"shop.py": pythonShop})
	record(t, kinds.PythonModule, "shop", dir, "python3 -m doctest shop.py").is(t, "shop.price: price(99)")
}

const nodeShop = `
function price(cents, { off = 0 } = {}) {
  if (cents < 0) throw new RangeError("negative");
  return cents - off;
}
class Cart {
  #items = [];
  add(cents) { this.#items.push(cents); }
  get total() { return price(this.#items.reduce((a, b) => a + b, 0)); }
}
`

const nodeShopTests = `
it("adds up", async () => {
  const cart = new Cart();
  await null;
  cart.add(25);
  assert.equal(cart.total, 25);
  assert.ok(cart instanceof Cart && cart.constructor === Cart);
});
it("refuses", () => assert.throws(() => price(-1, { off: 2 }), RangeError));
`

func TestNodeRunners(t *testing.T) {
	t.Parallel()
	esm := func(runner, library string) string {
		return fmt.Sprintf(`import assert from "node:assert"; import { it } from %q; import { Cart, price } from %q;`, runner, library)
	}
	const commonJS = `const assert = require("node:assert"); const { Cart, price } = require("./shop.cjs"); `
	const mocha, vitest = "node node_modules/mocha/bin/mocha.js ", "node node_modules/vitest/vitest.mjs run "
	for name, c := range map[string]struct{ module, command, file, head string }{
		"node, CommonJS":   {"./shop.cjs", "node --test ", "a.test.cjs", commonJS + `const { it } = require("node:test");`},
		"node, ES":         {"./shop.mjs", "node --test ", "a.test.mjs", esm("node:test", "./shop.mjs")},
		"node, both":       {"./shop.cjs", "node --test ", "a.test.mjs", esm("node:test", "./shop.cjs")},
		"node, inner ES":   {"./index.mjs", "node --test ", "a.test.mjs", esm("node:test", "./shop.mjs")},
		"mocha, CommonJS":  {"./shop.cjs", mocha, "a.test.cjs", commonJS},
		"mocha, inner":     {"./index.cjs", mocha, "a.test.cjs", commonJS},
		"mocha, ES":        {"./shop.mjs", mocha, "a.test.mjs", esm("mocha", "./shop.mjs")},
		"vitest, ES":       {"./index.mjs", vitest, "a.test.mjs", esm("vitest", "./index.mjs")},
		"vitest, CommonJS": {"./shop.cjs", vitest, "a.test.mjs", esm("vitest", "./shop.cjs")},
		"vitest, threads":  {"./shop.mjs", vitest + "--pool=threads ", "a.test.mjs", esm("vitest", "./shop.mjs")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testenv.WriteFiles(t, map[string]string{
				"shop.cjs":  nodeShop + "module.exports = { Cart, price };",
				"shop.mjs":  nodeShop + "export { Cart, price };",
				"index.cjs": `module.exports = { ...require("./shop.cjs") };`,
				"index.mjs": `export * from "./shop.mjs";`,
				c.file:      c.head + nodeShopTests,
			})
			err := os.Symlink(filepath.Join(testenv.NodeProject(t), "node_modules"), filepath.Join(dir, "node_modules"))
			if err != nil {
				t.Fatal(err)
			}
			record(t, kinds.NodeModule, c.module, dir, c.command+c.file).is(t,
				"adds up: cart = new Cart(); cart.add(25); cart.total", `refuses: price(-1, {"off": 2})`)
		})
	}
}
