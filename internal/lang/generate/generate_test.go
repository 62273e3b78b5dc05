package generate

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func parse(t testing.TB, text string) value.Value {
	v, err := value.ParseJSON(strings.ReplaceAll(text, "'", `"`))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

const named = `{'expr': {'max_depth': 3, 'one_of': [
	{'type': 'record', 'fields': {'op': {'enum': ['+', '*']}, 'left': 'expr', 'right': 'expr'}}, {'type': 'int', 'min': 0, 'max': 99}]},
	'tree': {'type': 'list', 'items': 'tree'}}`

func spaceOf(t testing.TB, params string, requires value.Value) types.Space {
	space, problems := types.ReadSpace(parse(t, params), requires, parse(t, named).(*value.Map))
	if problems != nil {
		t.Fatal(problems.Err())
	}
	return space
}

func TestEveryTypeIsGeneratedMutatedAndShrunkWithinItself(t *testing.T) {
	for declaration, least := range map[string]string{
		`'int'`: `0`, `{'type': 'int', 'min': 3}`: `3`, `{'type': 'int', 'max': -100000000000000000000}`: `-100000000000000000000`,
		`'float'`: `0.0`, `{'type': 'float', 'min': 2, 'max': 3}`: `2.0`, `'json'`: `null`, `'str'`: `""`,
		`{'type': 'str', 'min_len': 2, 'max_len': 6, 'alphabet': 'ab/'}`:                     `"aa"`,
		`{'type': 'str', 'pattern': '\\d{1,3}(\\.[a-f]+)?'}`:                                 `"0"`,
		`{'type': 'bytes', 'min_len': 3, 'max_len': 3}`:                                      `{"type":"bytes_ascii","value":"aaa"}`,
		`{'type': 'list', 'items': {'enum': [1, 2, 3, 4, 5]}, 'unique': true}`:               `[]`,
		`{'type': 'list', 'items': 'int', 'unique': true, 'min_len': 2}`:                     `[0,1]`,
		`{'type': 'tuple', 'items': ['bool', 'int']}`:                                        `{"type":"tuple","value":[false,0]}`,
		`{'type': 'record', 'fields': {'a': 'int', 'b': {'type': 'str', 'optional': true}}}`: `{"a":0}`,
		`{'type': 'map', 'keys': {'enum': ['x', 'y']}, 'values': 'int', 'min_len': 1}`:       `{"x":0}`,
		`'expr'`: `0`, `'tree'`: `[]`, `'dict'`: `{}`,
	} {
		space := spaceOf(t, `{'x': `+declaration+`}`, nil)
		g, seen, last := Seeded(space, 1), map[string]bool{}, Args(nil)
		for i := range 100 {
			args, ok := g.Random()
			for range 3 {
				Walk(args, func(v value.Value) { text, _ := v.(string); ok = ok && utf8.ValidString(text) })
				if !ok || !space.Contains(args) {
					t.Fatalf("%s does not contain %s", declaration, Key(args))
				}
				seen[Key(args)], args = true, g.Mutate(args, last)
			}
			if last = args; i == 0 {
				if got := Key(Shrink(space, args, func(Args) bool { return true })); got != "["+least+"]" {
					t.Errorf("%s shrank to %s, want %s", declaration, got, least)
				}
			}
		}
		if _, ok := Simplest(space); len(seen) < 50 || !ok {
			t.Errorf("%s gave only %d values, or no simplest", declaration, len(seen))
		}
	}
}

func TestTheSeedAloneDecides(t *testing.T) {
	space := spaceOf(t, `{'a': 'json', 'b': 'expr'}`, nil)
	made := func(seed uint64) (keys string) {
		for g, i := Seeded(space, seed), 0; i < 50; i++ {
			args, _ := g.Random()
			keys += Key(g.Mutate(args, nil))
		}
		return keys
	}
	if first := made(1); first != made(1) || first == made(2) {
		t.Error("the inputs do not follow the seed")
	}
}

func TestRequiresBoundsEveryInput(t *testing.T) {
	space := spaceOf(t, `{'path': 'str', 'o': {'type': 'record', 'fields': {'n': 'int'}}}`, `path.startswith("a") and o["n"] > len(path)`)
	args, _ := Simplest(space)
	if Key(args) != `["a",{"n":2}]` {
		t.Errorf("the simplest is %s", Key(args))
	}
	for g, i := Seeded(space, 1), 0; i < 200; i++ {
		if args = g.Mutate(args, nil); !strings.HasPrefix(args[0].(string), "a") {
			t.Fatalf("made %s", Key(args))
		}
	}
	if args, ok := Seeded(spaceOf(t, `{'n': 'int'}`, "n != n"), 1).Random(); ok {
		t.Errorf("made %s of nothing", Key(args))
	}
}

func TestEditsReach(t *testing.T) {
	for name, c := range map[string]struct {
		from   string
		wanted func(value.Value) bool
	}{
		"a neighbouring number in text": {`'10:59'`, func(v value.Value) bool { return v == "10:60" }},
		"a word":                        {`'x'`, func(v value.Value) bool { return v == "sesame" }},
		"a long list":                   {`[1]`, func(v value.Value) bool { return len(v.(value.List)) > 32 }},
		"a nested value's type":         {`{'k': 1}`, func(v value.Value) bool { return value.JSON(v) == `{"k":null}` }},
		"negative zero":                 {`1.5`, func(v value.Value) bool { return v == 0.0 && math.Signbit(v.(float64)) }},
	} {
		g, from, found := Seeded(types.Space{}, 1), Args{parse(t, c.from)}, false
		g.Words.Add("open sesame")
		for range 3000 {
			edited := g.Mutate(from, nil)[0]
			if found = found || c.wanted(edited); !isAlike(edited, from[0]) {
				t.Fatalf("%s lost its form: %s", c.from, value.JSON(edited))
			}
		}
		if !found {
			t.Errorf("no edit reached %s", name)
		}
	}
}

func TestShrink(t *testing.T) {
	for _, c := range []struct {
		from, want string
		holds      func(Args) bool
	}{
		{`["the quick [brown] fox", true]`, `["[]",false]`, func(a Args) bool {
			return strings.Contains(a[0].(string), "[") && strings.Contains(a[0].(string), "]")
		}},
		{`["xyzzy!", "xyzzy!"]`, `["a","a"]`, func(a Args) bool { return a[0] == a[1] && a[0] != "" }},
		{`["naïve 中"]`, `["é"]`, func(a Args) bool { return len(a[0].(string)) > len([]rune(a[0].(string))) }},
		{`[-70, -70, 9]`, `[0,0,1]`, func(a Args) bool { return a[0] == a[1] && a[1].(int64) < a[2].(int64) }},
		{`[-987654321]`, `[-1000]`, func(a Args) bool { return a[0].(int64) <= -1000 }},
		{`[9223372036854775807]`, `[9007199254740993]`, func(a Args) bool { return a[0].(int64) > 1<<53 }},
		{`[1.2345e+300]`, `[1e+155]`, func(a Args) bool { return math.IsInf(a[0].(float64)*a[0].(float64), 0) }},
		{`[[5, 90, 17, 3]]`, `[[1,0]]`, func(a Args) bool {
			return !slices.IsSortedFunc(a[0].(value.List), func(x, y value.Value) int { return int(x.(int64) - y.(int64)) })
		}},
		{`[{"a": "text", "b": 7.25}]`, `[{"b":0.5}]`, func(a Args) bool {
			f, _ := a[0].(*value.Map).Get("b").(float64)
			return f != float64(int(f))
		}},
	} {
		if got := Key(Shrink(types.Space{}, parse(t, c.from).(value.List), c.holds)); got != c.want {
			t.Errorf("%s shrank to %s, want %s", c.from, got, c.want)
		}
	}
}

// FuzzTypes holds the reader and the generator to each other.
func FuzzTypes(f *testing.F) {
	f.Add(`{"type": "list", "items": {"type": "str", "pattern": "a+|[^b]"}, "unique": true}`, `{}`)
	f.Add(`"a"`, `{"a": {"one_of": ["b", "int"]}, "b": {"type": "map", "keys": "a", "values": "a"}}`)
	f.Fuzz(func(t *testing.T, declaration, named string) {
		written, _ := value.ParseJSON(declaration)
		all, _ := value.ParseJSON(named)
		m, _ := all.(*value.Map)
		space, _ := types.ReadSpace(value.MapOf("x", written), nil, m)
		g := Seeded(space, 1)
		if v, ok := g.make(space.Param(0), nil); ok && !space.Contains(g.Mutate(Args{v}, nil)) {
			t.Errorf("made %s", value.JSON(v))
		}
	})
}

func TestNeighboursTryEveryPlace(t *testing.T) {
	var keys []string
	for _, args := range Seeded(types.Space{}, 1).Neighbours(parse(t, `['09:30', [['set', 1]]]`).(value.List)) {
		keys = append(keys, Key(args))
	}
	for _, want := range []string{`["08:30",[["set",1]]]`, `["09:31",[["set",1]]]`, `["09:",[["set",1]]]`, `["09:30",[["set",null]]]`} {
		if !slices.Contains(keys, want) {
			t.Errorf("%s is no neighbour", want)
		}
	}
}

func TestALargerInputHasFewerNeighbours(t *testing.T) {
	for _, declaration := range []string{
		`{'type': 'list', 'items': 'int', 'min_len': 10000}`, `{'type': 'str', 'min_len': 50000}`,
		`{'type': 'list', 'min_len': 100, 'items': {'type': 'list', 'min_len': 100, 'items': 'str'}}`,
	} {
		g := Seeded(spaceOf(t, `{'x': `+declaration+`}`, nil), 1)
		args, _ := Simplest(g.space)
		size := 0
		for _, neighbour := range g.Neighbours(args) {
			size += Parts(neighbour)
		}
		if size == 0 || size > 4*large {
			t.Errorf("the neighbours of %s have %d parts", declaration, size)
		}
	}
}
