package value_test

import (
	"math"
	"math/big"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func richValue(depth int) *rapid.Generator[value.Value] {
	options := []*rapid.Generator[value.Value]{
		rapid.SampledFrom([]value.Value{nil, true, false, "no", "1e3", "\xed\xa0\x80", 1e22,
			1e-7, math.Inf(-1), new(big.Int).Lsh(big.NewInt(1), 70)}),
		rapid.Int64().AsAny(), rapid.Float64().AsAny(), rapid.String().AsAny(),
		rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) value.Value { return value.Bytes(b) }),
	}
	if depth > 0 {
		items := rapid.SliceOfN(richValue(depth-1), 0, 3)
		options = append(options,
			rapid.Map(items, func(items []value.Value) value.Value { return value.List(items) }),
			rapid.Map(items, func(items []value.Value) value.Value { return value.Tuple(items) }),
			rapid.Custom(func(t *rapid.T) value.Value {
				m := value.NewMap()
				for _, item := range items.Draw(t, "items") {
					m.Set(rapid.SampledFrom([]string{"a", "on", "<<", "", "x: y", "type", "value"}).Draw(t, "key"), item)
				}
				return m
			}))
	}
	return rapid.OneOf(options...)
}

func examples() []value.Value {
	generator := richValue(3)
	all := []value.Value{value.NewMap(value.Entry{Key: "type", Value: "int"}, value.Entry{Key: "value", Value: "7"})}
	for seed := range 2000 {
		all = append(all, generator.Example(seed))
	}
	return all
}

func TestValuesReadBackFromSourceAndJSON(t *testing.T) {
	for _, want := range examples() {
		plain := value.Encode(want).JSON
		tree := grammar.Parse(source.New("t", []byte("row: ["+value.Source(plain)+"]")))
		fromJSON, err := value.ParseJSON(value.JSON(plain))
		if len(tree.Errors) > 0 || err != nil {
			t.Fatal(value.Source(plain), tree.Errors, err)
		}
		for _, read := range []value.Value{value.FromNode(tree.Blocks[0].Value.Items[0]).JSON, fromJSON} {
			if got, err := value.PlainOf(read).Decode(); err != nil || value.Repr(got) != value.Repr(want) || !value.Equal(want, got) {
				t.Fatalf("%s came back as %s, %v", value.Repr(want), value.Repr(got), err)
			}
		}
	}
}

func TestReprIsPythons(t *testing.T) {
	var lines []string
	for _, v := range examples() {
		// Which characters outside ASCII are printable depends on the Unicode version.
		if text := value.Repr(v); !strings.ContainsFunc(text, func(r rune) bool { return r > 0xff }) &&
			!strings.Contains(strings.ToLower(text), `\u`) {
			lines = append(lines, text)
		}
	}
	input := strings.Join(lines, "\n") + "\n"
	python := exec.Command(testenv.Tool(t, "python3"), "-X", "utf8", "-c",
		"import sys\nfrom math import inf\nfor line in sys.stdin: print(repr(eval(line)))")
	python.Stdin = strings.NewReader(input)
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(strings.TrimSuffix(string(output), "\n"), "\n") {
		if line != lines[i] {
			t.Errorf("we print %s, Python %s", lines[i], line)
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		expected, actual string
		tolerance        float64
		want             bool
	}{
		{`{"a": 1, "b": [2.0]}`, `{"b": [2], "a": 1.0}`, 0, true},
		{`{"a": 1}`, `{"a": 1, "b": null}`, 0, false},
		{`true`, `1`, 0, false},
		{`"a"`, `["a"]`, 0, false},
		{`9007199254740993`, `9007199254740992`, 0, false},
		{`NaN`, `NaN`, 0, true},
		{`[1000]`, `[1000.5]`, 1e-3, true},
		{`[0.001]`, `[0.003]`, 1e-3, false},
		{`Infinity`, `1e308`, 1, false},
		{`1`, `NaN`, 1e9, false},
	} {
		read := func(text string) value.Value {
			plain, _ := value.ParseJSON(text)
			rich, _ := value.PlainOf(plain).Decode()
			return rich
		}
		if got := value.Within(read(c.expected), read(c.actual), c.tolerance); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestDecodeBase64IsAsLenientAsRealSpecs(t *testing.T) {
	for text, want := range map[string]string{"YQ==": "a", "YQ": "a", "YQ====": "a", "YR==": "a",
		"YW\n Jj": "abc", "....": "error", "YWJjZ": "error", "YQ==YQ==": "error"} {
		data, err := value.DecodeBase64(text)
		if got := string(data); err == nil && got != want || err != nil && want != "error" {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
