package generate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/typetest"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Drawing, listing and Contains are written apart, so each is a check on the others.
func TestRandomTypesAreRefusedOrMadeAndListedWhole(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		params := fmt.Sprintf(`{"x": %s, "y": %s}`, typetest.Declaration(random, 2), typetest.Optional(typetest.Declaration(random, 0), true))
		space, problems := types.ReadSpace(parse(t, params), nil, parse(t, typetest.Named).(*value.Map))
		if problems != nil {
			counts["refused"]++
			at := strings.Join(problems[0].Path, ".")
			g := Seeded(space, seed)
			for i := 0; i < 30 && (at == "params.x" || at == "params.x.min_len"); i++ {
				g.room = 100
				v, ok := g.make(space.Param(0), nil)
				if ok && space.Param(0).Contains(v) {
					t.Fatalf("%s was refused, but has %s", params, value.JSON(v))
				}
			}
			continue
		}
		all, isWhole := All(space, 300)
		listed := types.Set{}
		keys := map[string]bool{}
		for _, args := range all {
			if keys[Key(args)] {
				t.Fatalf("%s lists %s twice", params, Key(args))
			}
			keys[Key(args)] = true
			listed.Add(value.List(args))
		}
		if isWhole {
			counts["whole"]++
		}
		g := Seeded(space, seed)
		for range 30 {
			args, ok := g.Random()
			if !ok || !space.Contains(g.Mutate(args, nil)) {
				t.Fatalf("%s made no input, or a wrong one", params)
			}
			if isWhole && listed.Add(value.List(args)) {
				t.Fatalf("%s has %s, which was not listed", params, Key(args))
			}
		}
	}
	if counts["refused"] < 30 || counts["whole"] < 200 {
		t.Errorf("too few to judge by: %v", counts)
	}
}

func TestAllCountsInputs(t *testing.T) {
	space := spaceOf(t, `{'a': {'type': 'int', 'min': -1, 'max': 1}, 'b': {'type': 'bool', 'optional': true}}`, nil)
	for limit, want := range map[int]int{9: 9, 8: 0} {
		all, ok := All(space, limit)
		if len(all) != want || ok != (want > 0) {
			t.Errorf("within %d, got %v", limit, all)
		}
	}
	all, _ := All(spaceOf(t, `{'a': 'bool', 'b': 'bool'}`, "a != b"), 4)
	if len(all) != 2 {
		t.Errorf("got %v", all)
	}
}

func TestTightAndLargeTypesAreBuilt(t *testing.T) {
	stop := errors.New("stop")
	for _, declaration := range []string{
		`{'type': 'list', 'items': {'type': 'int', 'min': 1, 'max': 52}, 'unique': true, 'min_len': 52}`,
		`{'type': 'list', 'items': {'type': 'int', 'min': 1, 'max': 5000}, 'unique': true, 'min_len': 5000}`,
		`{'type': 'list', 'items': {'type': 'str', 'pattern': '[2-9TJQKA][shdc]'}, 'unique': true, 'min_len': 52}`,
		`{'type': 'list', 'items': {'type': 'tuple', 'items': ['bool', {'type': 'int', 'min': 0, 'max': 49}]}, 'unique': true, 'min_len': 100}`,
		`{'type': 'list', 'items': 'float', 'unique': true, 'min_len': 20000}`,
		`{'type': 'map', 'keys': {'type': 'str', 'alphabet': 'abc', 'max_len': 4}, 'values': 'int', 'min_len': 121}`,
		`{'type': 'str', 'pattern': '[a-z]+@[a-z]+', 'min_len': 300, 'max_len': 300}`,
		`{'type': 'str', 'pattern': '(((a?)*b?)*c?)*', 'min_len': 5000}`,
		`{'type': 'str', 'pattern': 'a{1000}[b-y]{1000}'}`,
		`{'type': 'list', 'min_len': 1, 'max_len': 1000, 'items': {'type': 'bytes', 'min_len': 200000, 'max_len': 200000}}`,
		`{'type': 'list', 'min_len': 999, 'items': {'one_of': [{'type': 'list', 'items': 'bool', 'min_len': 99999}, 'int']}}`,
	} {
		space := spaceOf(t, `{'x': `+declaration+`}`, nil)
		first, ok := Simplest(space)
		g, seen := Seeded(space, 1), map[string]bool{Key(first): true}
		for range 3 {
			args, isMade := g.Random()
			ok, seen[Key(args)] = ok && isMade && SizeOf(args).Parts < types.LargestValue, true
		}
		if !ok || len(seen) < 3 {
			t.Errorf("%s gave %d inputs, or failed to give one", declaration, len(seen))
		}
		// This must return, whether or not there is a candidate to ask about.
		_, _ = Shrinker{Space: space}.Shrink(first, func([]Args) (int, error) { return -1, stop })
	}
}

func TestSafeIntegers(t *testing.T) {
	space := spaceOf(t, `{'a': 'int', 'b': {'type': 'list', 'items': {'type': 'int', 'min': 5}}, 'c': 'json'}`, nil)
	for _, isSafe := range []bool{false, true} {
		g, unsafe := Seeded(space, 1), []string{}
		g.SafeIntegers = isSafe
		for range 1000 {
			args, _ := g.Random()
			Walk(g.Mutate(args, nil), func(v value.Value) {
				n, isInteger := value.BigInt(v)
				if isInteger && n.BitLen() > 53 {
					unsafe = append(unsafe, n.String())
				}
			})
		}
		if isSafe != (len(unsafe) == 0) {
			t.Errorf("with SafeIntegers %t, made %s", isSafe, strings.Join(unsafe, ", "))
		}
	}
}

func TestNamesThatMultiplyEnd(t *testing.T) {
	doubling := `'n0': 'str'`
	for i := range 40 {
		doubling += fmt.Sprintf(`, 'n%d': {'one_of': ['n%d', 'n%[2]d']}`, i+1, i)
	}
	_, problems := types.ReadSpace(parse(t, `{'x': {'type': 'map', 'keys': 'n40'}}`), nil, parse(t, "{"+doubling+"}").(*value.Map))
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "choices") {
		t.Errorf("got %v", problems)
	}

	space, _ := types.ReadSpace(parse(t, `{'x': 't'}`), nil, parse(t, `{'u': 'int', 't': {'max_depth': 100000,
		'one_of': [{'type': 'tuple', 'items': ['t', 't', 't']}, {'type': 'tuple', 'items': ['u', 'u', 'u', 'u']}]}}`).(*value.Map))
	args, _ := Simplest(space)
	if Key(args) != `[{"type":"tuple","value":[0,0,0,0]}]` {
		t.Errorf("the simplest is %s", Key(args))
	}
}
