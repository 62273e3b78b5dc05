package expr

import (
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

type mistake struct{ text, marked, says, replacement string }

func (m mistake) check(t *testing.T, got *syntax.Error) {
	t.Helper()
	if got == nil || m.text[got.Span.Start:got.Span.End] != m.marked ||
		!strings.Contains(got.Message, m.says) || got.Replacement != m.replacement {
		t.Errorf("%s\n got %#v\nwant %+v", m.text, got, m)
	}
}

var paths = map[string]string{
	`date.fromisoformat`:              `date.fromisoformat`,
	`None.class.größe.$x.0001_first`:  `None.class.größe.$x.0001_first`,
	`not().in.0001_first`:             `not().in.0001_first`,
	` a . b ( ) `:                     `a.b()`,
	`f("a", 1, key = [None],)()[0].x`: `f('a', 1, key=[None])()[0].x`,
	`f(None=1, not=2)`:                `f(None=1, not=2)`,
	`table["k"][-1][1, 2]`:            `table['k'][-1][(1, 2)]`,
	`f({1: -1e999}, b"\0")`:           `f({1: -1e999}, b'\x00')`,
}

func TestParsePath(t *testing.T) {
	for text, want := range paths {
		if path, err := ParsePath(text); err != nil || path.String() != want {
			t.Errorf("ParsePath(%q) = %q, %v; want %q", text, path, err, want)
		}
	}
}

func TestStepsHaveSpans(t *testing.T) {
	for text, want := range map[string][]string{"ab.c": {"ab", "c"}, "ab.c(1, x=2)[0]": {"ab", "c", "(1, x=2)", "[0]"}} {
		path, _ := ParsePath(text)
		var got []string
		for _, step := range path {
			got = append(got, text[step.Span.Start:step.Span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("the steps of %s are %q", text, got)
		}
	}
}

func TestDottedPathAllocatesOnlyItsSteps(t *testing.T) {
	if allocations := testing.AllocsPerRun(10, func() { _, _ = ParsePath("a.b.__eq__") }); allocations > 1 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestHasDict(t *testing.T) {
	for text, want := range map[string]bool{`f({'a': [1]}, {})`: false, `f([({1: 2},)])`: true, `f(k={'a': {None: 1}})`: true} {
		if path, _ := ParsePath(text); path[1].HasDict() != want {
			t.Errorf("HasDict of %s = %v", text, !want)
		}
	}
}

var pathMistakes = []mistake{
	{``, ``, "empty", ""},
	{`floor(x)`, `x`, "must be a literal", `"x"`},
	{`f([true])`, `true`, "`True`", "True"},
	{`f(null)`, `null`, "`None`", "None"},
	{`f(float("inf"))`, `float("inf")`, "a call", ""},
	{`f(2 ** 31)`, `2 ** 31`, "`**`", ""},
	{`f(“a”)`, `“a”`, "typographic", `"a"`},
	{`f(f"{x}")`, `f"`, "f-string", ""},
	{`f(1j)`, `1j`, "complex", ""},
	{`f(1.2.3)`, `1.2.3`, "quotes", `"1.2.3"`},
	{`f(0755)`, `0755`, "0o755", ""},
	{`f({1, 2})`, `{1, 2}`, "set", ""},
	{`f({'a': 1, "a": 2})`, `"a"`, "twice", ""},
	{`f(a=1, a=2)`, `a`, "twice", ""},
	{`f(a=1, 2)`, `2`, "before", ""},
	{`f(a: 1)`, `:`, "name=value", ""},
	{`f(a=)`, `a`, "needs a value", ""},
	{`f(1 2)`, `2`, "comma", ""},
	{`f(1,,)`, `,`, "cannot stand", ""},
	{`f(*a)`, `*`, "before it", ""},
	{`f("a)`, `"a)`, "never closed", ""},
	{`f([1)`, `)`, "expected `]`", ""},
	{`f(1`, `(`, "never closed", ""},
	{`f(1))`, `)`, "closes nothing", ""},
	{`f(1) == 2`, `==`, "path", ""},
	{`f(1) = 2`, `=`, "cannot stand", ""},
	{`"a".upper()`, `"a"`, "starts with a name", ""},
	{`a.`, `.`, "must follow", ""},
	{`a.0.b`, `.0`, "`[0]`", "[0]"},
	{`a[1:]`, `[1:]`, "slice", ""},
	{`a;b`, `;`, "outside quotes", ""},
}

func TestPathMistakes(t *testing.T) {
	for _, m := range pathMistakes {
		_, err := ParsePath(m.text)
		m.check(t, err)
	}
}

func TestSkipIf(t *testing.T) {
	for _, c := range []struct {
		text, version string
		skip          bool
		note          string
	}{
		{`platform == "linux"`, "", true, ""},
		{`platform not in ('darwin', 'linux')`, "", false, ""},
		{`platform in ["win32"] or platform.startswith(("lin", "free"))`, "", true, ""},
		{`lib_version.endswith("rc1") and "1" <= lib_version < "2"`, "1.0rc1", true, ""},
		{`semver_satisfies(lib_version, "<1.3")`, "1.2.13", true, ""},
		{`not semver_satisfies(lib_version, ">=3.9")`, "3.11.7", false, ""},
		{`not semver_satisfies(lib_version, ">=3.9")`, "", true, "the library's version is unknown"},
		{`semver_satisfies(lib_version, ">=0")`, "unknown", false, "'unknown' is not a well-formed version"},
		{`platform == "linux" or semver_satisfies(lib_version, ">=0")`, "", true, ""},
	} {
		condition, problem := ParseSkipIf(c.text)
		if problem != nil {
			t.Fatalf("%s: %v", c.text, problem)
		}
		if skip, note, err := condition.Eval("linux", c.version); skip != c.skip || note != c.note || err != nil {
			t.Errorf("%s at %q = %v, %q, %v", c.text, c.version, skip, note, err)
		}
	}
}

var skipIfMistakes = []mistake{
	{`platform = "linux"`, `=`, "`==`", "=="},
	{`(platform = "linux")`, `=`, "`==`", "=="},
	{`platform === "linux"`, `===`, "`==`", "=="},
	{`platform is not "linux"`, `is not`, "`!=`", "!="},
	{`platform == "aix" || True`, `||`, "`or`", "or"},
	{`!True`, `!`, "`not`", "not "},
	{`platfom == "linux"`, `platfom`, "did you mean", "platform"},
	{`sys.platform == "linux"`, `sys.platform`, "not `sys.platform`", "platform"},
	{`platform == linux`, `linux`, "needs quotes", `"linux"`},
	{`platform ==`, `==`, "must follow", ""},
	{`true`, `true`, "did you mean", "True"},
	{`platform == ("linux", "darwin")`, `platform == ("linux", "darwin")`, "write `in`", ""},
	{`lib_version < 3.9`, `lib_version < 3.9`, "semver_satisfies", ""},
	{`lib_version == 3`, `lib_version == 3`, "never equals", ""},
	{`platform.startsWith("win")`, `startsWith`, "did you mean", "startswith"},
	{`platform.startswith(["win"])`, `platform.startswith(["win"])`, "tuple", ""},
	{`semver_satisfy(lib_version, "<1")`, `semver_satisfy`, "did you mean", "semver_satisfies"},
	{`semver_satisfies(version, "<1")`, `version`, "did you mean", "lib_version"},
	{`semver_satisfies("<1")`, `("<1")`, "a version and a range", ""},
	{`semver_satisfies("<1", lib_version)`, `lib_version`, "second argument", ""},
	{`semver_satisfies(lib_version, ">=1, <3.x")`, `<3.x`, "write `<3`", "<3"},
	{`semver_satisfies(lib_version, "\x3c3.x")`, `"\x3c3.x"`, "write `<3`", ""},
	{`().__class__.__name__ == "tuple"`, `__name__`, "cannot be used", ""},
	{`__import__("os").system("true")`, `__import__`, "unknown name", ""},
	{`platform[0] == "l"`, `[0]`, "subscript", ""},
	{`platform()`, `platform`, "cannot be called", ""},
}

func TestSkipIfMistakes(t *testing.T) {
	for _, m := range skipIfMistakes {
		_, err := ParseSkipIf(m.text)
		m.check(t, err)
	}
}

func TestUnknownPlatforms(t *testing.T) {
	for _, m := range []mistake{
		{`platform != "Linux"`, `"Linux"`, "`linux`", `"linux"`},
		{`'windows' == platform`, `'windows'`, "`win32`", `'win32'`},
		{`platform in ("linux", "macOS")`, `"macOS"`, "`darwin`", `"darwin"`},
		{`platform.startswith("freebsd14")`, `"freebsd14"`, "`freebsd`", `"freebsd"`},
		{`"BSD" in platform`, `"BSD"`, "usual names", ""},
	} {
		condition, _ := ParseSkipIf(m.text)
		m.check(t, &condition.UnknownPlatforms()[0])
	}
	condition, _ := ParseSkipIf(`"bsd" in platform or platform in "linux darwin" or platform.endswith("32") or platform == "` +
		Platform() + `"`)
	if unknown := condition.UnknownPlatforms(); unknown != nil {
		t.Errorf("false alarms: %v", unknown)
	}
}

func TestAlwaysTrue(t *testing.T) {
	for text, want := range map[string]bool{
		`True`: true, `platform`: true, `platform == "linux" or "darwin"`: true, `platform != "linux" or platform != "darwin"`: true,
		`not (False and lib_version == "1")`: true, `semver_satisfies(lib_version, "<1") or "x"`: true,
		`False`: false, `platform != "linux"`: false, `platform != "Linux"`: false, `True and lib_version`: false,
		`not semver_satisfies(lib_version, ">=0")`: false,
	} {
		if condition, _ := ParseSkipIf(text); condition.AlwaysTrue() != want {
			t.Errorf("AlwaysTrue of %s = %v", text, !want)
		}
	}
}

func TestCheck(t *testing.T) {
	check, _ := ParseCheck("data[1] == adler32_of_input")
	if holds, err := check.Eval([]byte{0, 7}, 7); !holds || err != nil || check.IsConstant() {
		t.Errorf("got %v, %v", holds, err)
	}
	if holds, err := check.Eval([]byte{0}, 7); holds || err == nil || !strings.Contains(err.Error(), "no item 1 in bytes of length 1") {
		t.Errorf("got %v, %v", holds, err)
	}
	if check, _ = ParseCheck("1 < 2"); !check.IsConstant() {
		t.Error("1 < 2 is constant")
	}
	for _, m := range []mistake{
		{`date[0] == 1`, `date`, "did you mean", "data"},
		{`struct.pack(">I", 1) == data`, `struct.pack`, "did you mean", "struct.unpack"},
		{`struct.unpack(">Z", data)`, `">Z"`, "not a struct format", ""},
		{`data.startswith(b"x")`, `data.startswith`, "unknown name", ""},
		{`len(data, 1)`, `(data, 1)`, "one argument", ""},
		{`data.__class__`, `__class__`, "cannot be used", ""},
	} {
		_, err := ParseCheck(m.text)
		m.check(t, err)
	}
}

func TestLimits(t *testing.T) {
	for text, says := range map[string]string{
		strings.Repeat("[", 101): "nest", strings.Repeat("-", 1002): "operators", strings.Repeat("data.", 1001): "operators",
		strings.Repeat("1", 100_001): "digits", strings.Repeat(" ", 1<<20+1): "MiB",
	} {
		if _, err := ParseCheck(text); err == nil || !strings.Contains(err.Message, says) {
			t.Errorf("got %v, want a message with %q", err, says)
		}
	}
	for _, text := range []string{"9 ** 9 ** 9", "1 << 10**9", "data * 10**9", "[[0] * 10000] * 10000", "2**60000 * 2**60000"} {
		check, _ := ParseCheck(text)
		if _, err := check.Eval([]byte{1}, 0); err == nil || !strings.Contains(err.Error(), "too large") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzExpressions(f *testing.F) {
	for text := range paths {
		f.Add(text)
	}
	for _, m := range slices.Concat(pathMistakes, skipIfMistakes) {
		f.Add(m.text)
	}
	for _, text := range slices.Concat(literals, checks) {
		f.Add(text)
		f.Add("f(" + text + ")")
	}
	f.Fuzz(func(t *testing.T, text string) {
		accepted := func(err *syntax.Error) bool {
			if err != nil && (err.Span.Start < 0 || err.Span.Start > err.Span.End || err.Span.End > len(text)) {
				t.Fatalf("the span of %#v is outside %q", err, text)
			}
			return err == nil
		}
		if path, err := ParsePath(text); accepted(err) && strings.ToValidUTF8(text, "") == text {
			if again, err := ParsePath(path.String()); err != nil || again.String() != path.String() {
				t.Errorf("%q prints as %q, which reads as %q, %v", text, path, again, err)
			}
		}
		if condition, err := ParseSkipIf(text); accepted(err) {
			if skip, _, err := condition.Eval("linux", "1.0"); condition.AlwaysTrue() && !skip && err == nil {
				t.Errorf("%q is said to be always true", text)
			}
		}
		if check, err := ParseCheck(text); accepted(err) {
			_, _ = check.Eval([]byte{1, 2, 3, 4}, 1)
		}
	})
}
