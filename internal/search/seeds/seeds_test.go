package seeds_test

import (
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
