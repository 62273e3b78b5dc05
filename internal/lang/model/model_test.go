package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

func fileOf(text string) *source.File { return source.New("m.star", []byte(text)) }

func TestMistakesArePlaced(t *testing.T) {
	for _, test := range []struct{ text, place, marked, message string }{
		{"def f(x):\n    return x +\n", "2:15", "", "not Starlark"},
		{"import os\n", "1:1", "import", "not Starlark"},
		{"def f(x):\n    return 'é' + nope\n", "2:18", "nope", "undefined: nope"},
		{"def f(x):\r\n    return open(x)\r\n", "2:12", "open", "undefined: open"},
		{"load('../time.star', 'now')\n", "1:6", "'../time.star'", "own folder"},
		{"def f(x):\n    return getattr(x, 'a')\n", "2:12", "getattr", "outside the subset"},
		{"def f(x):\n    return x.startwith('a')\n", "2:14", "startwith", "did you mean `startswith`?"},
		{"def f(x):\n    x.y = 1\n", "2:5", "x.y", "use a dict"},
		{"def f(x):\n    g = reject\n", "2:9", "reject", "can only be called"},
		{"def f(x):\n    reject()\n", "2:5", "reject()", "takes the marker's name"},
		{"def f(x):\n    mark('a', 'b')\n", "2:5", "mark('a', 'b')", "takes the marker's name"},
		{"def f(x):\n    mark(1)\n", "2:10", "1", "a string"},
		{"def f(x):\n    mark('a', standard = 'new')\n", "2:26", "'new'", "range of versions"},
		{"def f(x):\n    return f(x, 1)\n", "2:12", "f(x, 1)", "cannot be called with 2"},
		{"x = 1" + strings.Repeat(" + 1", 100_000), "1:", "+", "levels deep"},
		{"x = " + strings.Repeat("[", 100_000), "1:", "[", "not Starlark"},
		{"# \x00\nx = 1\n", "1:3", "\x00", "NUL character"},
		{"x = '\xe9'\n", "1:6", "\ufffd", "not UTF-8"},
		{strings.Repeat("#", 2<<20), "1:1", "", "larger than the limit"},
	} {
		m, found := Parse(fileOf(test.text), nil)
		if m != nil || len(found) != 1 {
			t.Errorf("%.40q: got %v", test.text, found)
			continue
		}
		d := found[0]
		if !strings.HasPrefix(d.Error(), "m.star:"+test.place) || d.File.Slice(d.Span) != test.marked ||
			!strings.Contains(d.Message, test.message) {
			t.Errorf("%.40q: got %v, marking %q", test.text, d, d.File.Slice(d.Span))
		}
	}
}

func TestParsingRunsNothing(t *testing.T) {
	if m, found := Parse(fileOf("while True:\n    pass\nfail('ran')\n"), nil); m == nil {
		t.Fatal(found)
	}
}

func TestMarkersAreReadThroughHelpers(t *testing.T) {
	m, found := Parse(fileOf(`PREFIX = "header."
def expect(holds, name = "default"):
    if not holds:
        reject(name)
def field(text, what):
    expect(text, name = PREFIX + what + ".empty")
def f(a):
    mark("big" if a else "small")
    field(a, "host")
    field(a, "port")
    expect(a)
    unspecified("free")
    mark("big")
    mark("n%d" % len(a))
`), nil)
	var got []string
	for _, marker := range m.Markers {
		got = append(got, fmt.Sprint(marker))
	}
	want := []string{"{header.host.empty reject 4}", "{header.port.empty reject 4}", "{default reject 4}",
		"{big mark 8}", "{small mark 8}", "{free unspecified 12}"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(found) != 1 || found[0].Severity != source.Warning || !strings.HasPrefix(found[0].Error(), "m.star:14:10:") {
		t.Errorf("the computed name gave %v", found)
	}
}

func TestTakes(t *testing.T) {
	for params, want := range map[string]string{
		"": "0", "a, b": "2", "a, b = 1": "12", "a, *rest": "123", "a, *, k = 1": "1", "a, *, k": "", "a = 1, **more": "01",
	} {
		m, _ := Parse(fileOf("def f("+params+"): pass"), nil)
		got := ""
		for count := range 4 {
			if Takes(m.Function("f"), count) {
				got += fmt.Sprint(count)
			}
		}
		if got != want || m.Signature(m.Function("f")) != "("+params+")" {
			t.Errorf("(%s) takes %q, not %q", params, got, want)
		}
	}
}
