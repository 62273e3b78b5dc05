package format

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/compiler"
)

// scribbler writes valid specs with careless white space and many comments.
type scribbler struct {
	*rand.Rand
	comments int
}

func (s *scribbler) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *scribbler) space() string { return s.pick(" ", " ", "   ", " \t") }

func pad(width int) string { return strings.Repeat(" ", width) }

func (s *scribbler) comment() string {
	s.comments++
	return fmt.Sprintf("# comment%d: [%s", s.comments, s.pick("", "  "))
}

// lineEnd ends a line, and may add blank lines and comments.
func (s *scribbler) lineEnd() string {
	text := s.pick("", "", "", "  ")
	if s.IntN(4) == 0 {
		text = s.space() + s.comment()
	}
	for s.IntN(4) == 0 {
		text += s.pick("\n", "\n  ", "\n"+pad(s.IntN(12))+s.comment())
	}
	return text + "\n"
}

func (s *scribbler) flowGap(indent int) string {
	if s.IntN(6) == 0 {
		return s.lineEnd() + pad(indent+1+s.IntN(9))
	}
	return s.pick("", " ", "  ")
}

func (s *scribbler) flowList(indent int, items []string) string {
	text := s.flowGap(indent)
	for i, item := range items {
		text += item + s.flowGap(indent)
		if i < len(items)-1 || s.IntN(8) == 0 {
			text += "," + s.flowGap(indent)
		}
	}
	return text
}

func (s *scribbler) flow(indent, depth int) string {
	items := make([]string, s.IntN(4))
	switch shape := s.IntN(4); {
	case depth == 0 || shape < 2:
		wrap := s.pick("", " ") + s.pick("\n", "\n\n") + pad(indent+1+s.IntN(5))
		return s.pick("1", "~", "word", "two  words", "'a # b'", `"日本 \" ,"`, "!hex  ff", "&a  1.50", "*first", "!!str ", pad(50)+"x",
			strings.Repeat("long", 15), "plain"+wrap+"on", `"quoted\`+wrap+`on"`, "'single"+wrap+"'")
	case shape == 2:
		for i := range items {
			items[i] = s.pick("", "", "", "k: ") + s.flow(indent, depth-1)
		}
		return s.pick("", "!tuple ") + "[" + s.flowList(indent, items) + "]"
	}
	for i := range items {
		items[i] = fmt.Sprintf(s.pick("k%d: ", `"k%d":`, "? k%d : "), i) + s.flowGap(indent) + s.flow(indent, depth-1)
	}
	return "{" + s.flowList(indent, items) + "}"
}

// value writes what follows a colon or a dash that stands at indent.
func (s *scribbler) value(indent, depth int) string {
	inner := indent + 1 + s.IntN(4)
	switch shape := s.IntN(7); {
	case shape == 0:
		header := s.pick("|", ">") + s.pick("", "+", "-") + s.pick("", fmt.Sprint(inner-indent))
		lines := s.pick("", "\n") + pad(inner) + "text # kept \n" + s.pick("", "\n", pad(inner+2)+"deeper\n", pad(inner+1)+"\n", "\n\n\n")
		return s.space() + header + s.pick("", " "+s.comment()) + "\n" + lines + s.pick("", pad(indent)+s.comment()+"\n")
	case shape == 1:
		return s.lineEnd()
	case shape < 5 || depth == 0:
		return s.pick(s.space(), s.lineEnd()+pad(inner)) + s.flow(indent, 3) + s.lineEnd()
	default:
		text := s.pick("", "", " &b") + s.lineEnd()
		for i := range 1 + s.IntN(3) {
			text += pad(inner) + map[int]string{5: "-", 6: fmt.Sprintf(s.pick("k%d:", "'k%d' :"), i)}[shape] + s.value(inner, depth-1)
		}
		return text
	}
}

func (s *scribbler) spec() string {
	text := s.pick("", "\n", "---\n") + "spec: t\nversion: &first '>=0'\nbackend:  python_module(math)" +
		s.lineEnd() + "provenance:\n notes:" + s.value(1, 3)
	keys := 1 + s.IntN(4)
	dashes := keys + s.IntN(3)
	text += "table t:" + s.lineEnd()
	for _, field := range []string{"kind: python_call_eq", "function: f", "columns: [id, args, expected]", "rows:"} {
		text += pad(keys) + field + s.lineEnd()
	}
	for i := range 1 + s.IntN(5) {
		cells := []string{fmt.Sprint("row", i*i*i*i), "[" + s.flow(dashes, 1) + "]", s.flow(dashes, 2)}
		text += pad(dashes) + "-" + s.space() + "[" + s.flowList(dashes, cells) + "]" + s.lineEnd()
	}
	return strings.ReplaceAll(text, "\n", s.pick("\n", "\n", "\r\n"))
}

func compiled(t *testing.T, text string) string {
	t.Helper()
	result := checker.Check(file(text), checker.Options{})
	var json strings.Builder
	if err := compiler.Compile(&json, result.Spec); err != nil || result.HasErrors() {
		t.Fatalf("%v %v in\n%s", err, result.Diagnostics, text)
	}
	return json.String()
}

// The layout is tested without Source's own guard, and by other means.
func TestProperties(t *testing.T) {
	comment, threeBreaks := regexp.MustCompile(`# comment\d+: \[`), regexp.MustCompile(`(\r?\n){3}`)
	for seed := range uint64(600) {
		input := (&scribbler{Rand: rand.New(rand.NewPCG(seed, 0))}).spec()
		want := compiled(t, input)
		once := layOut(grammar.ParseFile(file(input)))
		for property, holds := range map[string]bool{
			"the same compiled output": compiled(t, once) == want,
			"every comment":            slices.Equal(comment.FindAllString(once, -1), comment.FindAllString(input, -1)),
			"the same tokens":          strings.Join(strings.Fields(once), "") == strings.Join(strings.Fields(input), ""),
			"the same line endings":    strings.Count(once, "\r\n") == strings.Count(once, "\n")*min(strings.Count(input, "\r"), 1),
			"single blank lines":       !threeBreaks.MatchString(once) || strings.Contains(input, "# kept"),
			"idempotence":              layOut(grammar.ParseFile(file(once))) == once,
		} {
			if !holds {
				t.Fatalf("seed %d lacks %s:\n%s\nbecame\n%s", seed, property, input, once)
			}
		}
	}
}
