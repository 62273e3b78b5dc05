package pyregex

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

var (
	patterns = []string{
		`tool \d+\.\d+`, `^b$`, `a\Z`, `\Aa`, `(?P<x>a)(b)(?P=x)\2`, `(a)(?P<n>b)\1\2`, `a{,2}b`, `a{2,}`, `a{x}`, `a{,}b`, `a{}`,
		`(?i)É`, `(?s)a.b`, `(?m)^b$`, `(?x) a \  b # comment`, `(?x)[ ]b`, `(?a)^\w+$`, `(?i:A)(?-i:b)`, `(?i)(?s)A.B`, `a(?#note)+b`,
		`(?<=a)b`, `(?<!a)b(?!a)`, `(a)?(?(1)b|1)`, `(?P<q>a)?(?(q)b)$`, `a++a`, `(?>a*)b`,
		`[]a]`, `[^]a]`, `[a-]`, `[\W\d]`, `[^\W\d]`, `[^\S\n]`,
		`[a-c-[b]]`, `[[:alpha:]]`, `[\b]`, `\x61\u0062`, `\U0001F600`, `[😀-😎]`, `\141`, `\0`,
		`\N{latin small letter a}`, `\bé\b`, `\-\_\ \é`, `\s`, `^\d$`,
	}
	texts = []string{"a", "b", "ab", "aab", "abab", "a\n", "a\nb\n", "a b", "AB", "é", "e\u0301", "٣", "1", "_",
		"-", "]", "b]", "😀", "\x1c", "\b", "\x00", "a{x}", "a{}", "tool 2.14", "-_ é"}
	pieces = strings.Fields(`a a b b A . ^ $ * + ? | ( ( ) ) (?: (?= (?! (?i: (?P<n> (?P=n) \1 [ ] [^ - {1,2} {,1} {2 \d \W \s \S ` +
		`\b \B \Z \n \q \ ,`)
)

type question struct {
	Pattern   string
	Multiline bool
	Texts     []string
}

func (q question) answer() string {
	compiled, err := Compile(q.Pattern, q.Multiline)
	if err != nil {
		return "error: " + err.Error()
	}
	answer := ""
	for _, text := range q.Texts {
		found, _ := compiled.Search(text)
		answer += map[bool]string{false: "0", true: "1"}[found]
	}
	if compiled.MatchesAnything() && strings.Contains(answer, "0") {
		return "said to match anything: " + answer
	}
	return answer
}

func TestAgreesWithPython(t *testing.T) {
	var questions []question
	for _, pattern := range patterns {
		questions = append(questions, question{pattern, false, texts}, question{pattern, true, texts})
	}
	for _, c := range mistakes {
		questions = append(questions, question{c.pattern, false, texts})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		pattern := ""
		for range 1 + random.IntN(6) {
			pattern += pieces[random.IntN(len(pieces))]
		}
		questions = append(questions, question{pattern, i%2 == 0, texts[:14]})
	}
	for i, want := range testenv.AskPython[string](t, testenv.Tool(t, "python3"), "testdata/search.py", questions) {
		if got := questions[i].answer(); got != want && (got[0] != 'e' || want[0] != 'e') {
			t.Errorf("%q (multiline %v):\n got %s\nwant %s", questions[i].Pattern, questions[i].Multiline, got, want)
		}
	}
}

var mistakes = []struct{ pattern, marked, says string }{
	{`a(b`, `(`, "never closed"},
	{`a)b`, `)`, "closes no group"},
	{`a[bc`, `[`, "never closed"},
	{`*.txt`, `*`, "nothing to repeat"},
	{`a**`, `*`, "nothing to repeat"},
	{`a{3,2}`, `{3,2}`, "larger count first"},
	{`a{99999999999}`, `{99999999999}`, "too large"},
	{`[z-a]`, `z-a`, "not a range"},
	{`[\w-.]`, `\w-.`, "hyphen"},
	{`\p{L}`, `\p`, "not an escape"},
	{`\x4`, `\x4`, "2 hex digits"},
	{`\777`, `\777`, "highest octal"},
	{`\N{no such}`, `\N{no such}`, "no character named"},
	{`a\`, `\`, "ends in a backslash"},
	{`(?<year>\d+)`, `(?<`, "(?P<name>"},
	{`(?P<1>a)`, `(?P<1>`, "group's name"},
	{`(?P<a>x)(?P<a>y)`, `(?P<a>`, "two groups"},
	{`(?P=a)`, `(?P=a)`, "no earlier group"},
	{`(a\1)`, `\1`, "has not ended"},
	{`(a)(?(2)b)`, `(?(2)`, "no group"},
	{`a(?i)b`, `(?i)`, "start of the pattern"},
	{`(?z)`, `(?z`, "starts no group"},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		_, err := Compile(c.pattern, false)
		got, ok := errors.AsType[*Error](err)
		if !ok || c.pattern[got.Span.Start:got.Span.End] != c.marked || !strings.Contains(got.Message, c.says) {
			t.Errorf("Compile(%q) = %#v", c.pattern, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for pattern, says := range map[string]string{strings.Repeat("(", maxDepth+1): "nest at most", strings.Repeat("a", maxLength+1): "KiB"} {
		if _, err := Compile(pattern, false); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want a message with %q", err, says)
		}
	}
	endless, _ := Compile(`^(a|aa|a?)+\1$`, false)
	if _, err := endless.Search(strings.Repeat("a", 200) + "!b"); err == nil || !strings.Contains(err.Error(), "backtracks") {
		t.Errorf("got %v, want the time limit", err)
	}
}

func TestMatchesAnything(t *testing.T) {
	for pattern, want := range map[string]bool{
		``: true, `.*`: true, `^.*`: true, `\d*$`: true, `ok|`: true, `(?i)(a|b*)`: true,
		`.+`: false, `^$`: false, `^.*$`: false, `(?=a)`: false, `\b`: false,
	} {
		if compiled, _ := Compile(pattern, false); compiled.MatchesAnything() != want {
			t.Errorf("MatchesAnything(%q) = %v", pattern, !want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, pattern := range patterns {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		whole, problem := translate(pattern, false)
		if problem != nil {
			_ = pattern[problem.Span.Start:problem.Span.End]
		} else if _, err := Compile(pattern, false); err != nil {
			t.Errorf("regexp2 refuses %q, the translation of %q", whole.text, pattern)
		}
	})
}
