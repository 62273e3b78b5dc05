package inputs

import (
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func parse(t *testing.T, text string) Args {
	v, err := value.ParseJSON(text)
	if err == nil {
		v, err = value.PlainOf(v).Decode()
	}
	if err != nil {
		t.Fatal(err)
	}
	return v.(value.List)
}

func spaceOf(t *testing.T, text string) Space {
	var parameters []*value.Map
	for _, parameter := range parse(t, text) {
		parameters = append(parameters, parameter.(*value.Map))
	}
	return SpaceOf(parameters)
}

func generate(space Space, example Args, seed uint64, most int) (made []Args) {
	g := NewGenerator(space, seed)
	for g.Example(example); len(made) < most; {
		args, ok := g.Next()
		if !ok {
			break
		}
		made = append(made, args)
	}
	return made
}

func TestGenerationIsSeededAndKeepsToTheDeclaredTypes(t *testing.T) {
	space := spaceOf(t, `[{"name": "s", "type": "str", "max_len": 5, "alphabet": "xy"}, {"name": "n", "type": "int", "min": 3, "max": 900},
		{"name": "l", "type": "list[bytes]", "max_len": 2}]`)
	simplest, _ := space.Simplest()
	made, seen := generate(space, simplest, 1, 500), map[string]bool{}
	for _, args := range made {
		text, n, items := args[0].(string), args[1].(int64), args[2].(value.List)
		if len(text) > 5 || strings.Trim(text, "xy") != "" || n < 3 || n > 900 || len(items) > 2 || seen[Key(args)] {
			t.Fatalf("%s is out of bounds, or made twice", Key(args))
		}
		seen[Key(args)] = true
	}
	same := func(a, b Args) bool { return Key(a) == Key(b) }
	if len(made) != 500 || !slices.EqualFunc(made, generate(space, simplest, 1, 500), same) ||
		slices.EqualFunc(made, generate(space, simplest, 2, 500), same) {
		t.Error("the seed alone must decide the inputs")
	}
}

func TestASmallSpaceIsExhausted(t *testing.T) {
	space := spaceOf(t, `[{"name": "b", "type": "bool"}, {"name": "n", "type": "int", "min": 0, "max": 4}]`)
	if made := generate(space, Args{false, int64(0)}, 1, 100); len(made) != 9 {
		t.Errorf("made %d of the 9 other inputs", len(made))
	}
}

func TestUndeclaredValuesKeepTheirShape(t *testing.T) {
	made := generate(nil, parse(t, `[{"k": [1.5, "a", null]}]`), 1, 200)
	for _, args := range made {
		if _, isMap := args[0].(*value.Map); !isMap || len(args) != 1 {
			t.Fatalf("made %s", Key(args))
		}
	}
	if len(made) != 200 {
		t.Errorf("made only %d", len(made))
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
		{`[[5, 90, 17, 3]]`, `[[1,0]]`, func(a Args) bool {
			return !slices.IsSortedFunc(a[0].(value.List), func(x, y value.Value) int { return int(x.(int64) - y.(int64)) })
		}},
		{`[{"a": "text", "b": 7.25}]`, `[{"b":0.5}]`, func(a Args) bool {
			f, _ := a[0].(*value.Map).Get("b").(float64)
			return f != float64(int(f))
		}},
	} {
		got, err := Space{}.Shrink(parse(t, c.from), func(batch []Args) (int, error) { return slices.IndexFunc(batch, c.holds), nil })
		if err != nil || Key(got) != c.want {
			t.Errorf("%s shrank to %s, want %s (%v)", c.from, Key(got), c.want, err)
		}
	}
}

func TestTraits(t *testing.T) {
	alike := func(a, b string) bool { return Traits(parse(t, a)) == Traits(parse(t, b)) }
	if !alike(`["[a-0]", 5]`, `["[bb-c]", 400]`) || alike(`["[a]"]`, `["[!a]"]`) || alike(`["*", ""]`, `["*", "a"]`) || alike(`[1]`, `[-1]`) {
		t.Error("letters and magnitudes must not tell inputs apart; punctuation, emptiness and sign must")
	}
}
