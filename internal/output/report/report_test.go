package report_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/output/report"
)

func TestTheMarkStandsUnderItsSpan(t *testing.T) {
	long := strings.Repeat("x", 500)
	for marked, want := range map[string]string{
		"a:\t«b»\tc":                      "1 | a:    b    c\n  |       ^\n",
		"日本: «語e\u0301»":                  "1 | 日本: 語e\u0301\n  |       ^^^\n",
		"\x1b\u202e«\x00»":                `1 | \x1b\u202e\x00` + "\n  |           ^^^^\n",
		"a: [«»\r\nb":                     "1 | a: [\n  |     ^\n",
		"a: «[1,\n    2]» # c":            "1 | a: [1,\n  |    ^^^\n2 |     2] # c\n  |     ^^\n",
		"«a\nb\nc\nd\ne\nf\ng\n»h":        "1 | a\n  | ^\n2 | b\n  | ^\n3 | c\n  | ^\n...\n7 | g\n  | ^\n",
		long + "«here»" + long:            "1 | …" + long[:48] + "here" + long[:108] + "…\n  | " + strings.Repeat(" ", 49) + "^^^^\n",
		"«" + long + "»" + "\nunmarked\n": "1 | " + long[:160] + "…\n  | " + strings.Repeat("^", 160) + "\n",
	} {
		span := source.Span{Start: strings.Index(marked, "«"), End: strings.Index(marked, "»") - len("«")}
		file := &source.File{Name: "f", Text: strings.NewReplacer("«", "", "»", "").Replace(marked)}
		text := report.Style{}.Diagnostic(source.Diagnostic{File: file, Span: span, Severity: source.Error, Message: "m"})
		if _, got, _ := strings.Cut(text, "  |\n"); got != want+"\n" {
			t.Errorf("%q is shown as\n%swant\n%s", marked, got, want)
		}
	}
}

func TestNotesAndFixes(t *testing.T) {
	file := &source.File{Name: "f", Text: "a: 1\r\nb: 2\r\na: 3\r\n"}
	got := report.Style{}.Diagnostic(source.Diagnostic{
		File: file, Span: source.Span{Start: 12, End: 13}, Severity: source.Warning, Code: "code", Message: "twice",
		Notes: []source.Note{{Span: source.Span{End: 1}, Message: "first"}},
		Fix:   &source.Fix{Title: "Move it", Edits: []source.Edit{{Span: source.Span{Start: 12, End: 18}}, {Text: "c: 3\r\n"}}},
	})
	want := `warning[code]: twice
 --> f:3:1
  |
3 | a: 3
  | ^
note: first
 --> f:1:1
  |
1 | a: 1
  | -
help: Move it
  |
1 + c: 3
3 - a: 3

`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDifferences(t *testing.T) {
	long := strings.Repeat("é", 50)
	parse := func(text string) value.Value {
		return value.FromNode(grammar.Parse(source.New("", []byte("v: "+text))).Blocks[0].Value).JSON
	}
	for _, c := range []struct{ expected, actual, want string }{
		{"1", "[1]", ""},
		{"{a: 1, b: 2}", "{b: 2.0, a: 1.001}", ""},
		{"{a: [{b c: 1}], d: 1}", "{a: [{b c: true}], e: 1}", `- a[0]["b c"]: 1|+ a[0]["b c"]: true|- d: 1|+ e: 1`},
		{"[1, 2, 3, 4]", "!tuple [1, 9, 2, 3, 4]", "+ [1]: 9"},
		{long + "a", long + "b", `@ from character 51|- "…` + long[:20] + `a"|+ "…` + long[:20] + `b"`},
		{`["` + long + `\na\n"]`, `["` + long + `\na \n"]`, "@ [0]: from line 1|  " + long + `|- a|+ a\x20`},
		{"!hex " + strings.Repeat("00", 40), "!hex " + strings.Repeat("00", 38) + "ff",
			"@ from offset 38|- 00 00 (of 40 bytes)|+ ff (of 39 bytes)"},
		{"[]", "[" + strings.Repeat("1, ", 45) + "]", "+ [39]: 1|@ and 5 more lines"},
	} {
		got := strings.Join(report.Differences(parse(c.expected), parse(c.actual), 0.01), "|")
		if got != c.want && !strings.HasSuffix(got, "+ [38]: 1|"+c.want) {
			t.Errorf("%s and %s:\ngot  %s\nwant %s", c.expected, c.actual, got, c.want)
		}
	}
}

func FuzzDiagnostic(f *testing.F) {
	for _, code := range codes.All {
		f.Add(code.Bad)
	}
	f.Fuzz(func(t *testing.T, text string) {
		options := checker.Options{ReadFile: func(path string) (*source.File, error) { return source.New(path, []byte(text)), nil }}
		for _, d := range checker.Check(source.New("example.zspec.zsdl", []byte(text)), options).Diagnostics {
			shown := report.Style{}.Diagnostic(d)
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Errorf("not plain text: %q", shown)
			}
		}
	})
}
