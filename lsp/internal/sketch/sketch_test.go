package sketch

import (
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

var shapes = map[string]string{
	"a:\n  b: [1, [2\n  c: 3":                `{"a":{"b":[1,[2]],"c":3}}`,
	"a:\n  b: \"open\n  c: 'it\n":            `{"a":{"b":"open","c":"it"}}`,
	"a:\n  word\n  c: 3":                     `{"a":{"word":null,"c":3}}`,
	"a:\n  - b: 1\n    c\n  - {d: 1, e\n  f": `{"a":[{"b":1,"c":null},{"d":1,"e":null},"f"]}`,
	"a:\n- 1\n- - 2\n  - 3\nb: [{c: 1]":      `{"a":[1,[2,3]],"b":[{"c":1}]}`,
	"a: [\n  1, # one\n  b: 2\n]\nc: d#e":    `{"a":[1,{"b":2}],"c":"d#e"}`,
	"a: &x {b: 1}\r\nc:\r\n  <<: *x\r\n":     `{"a":{"b":1},"c":{"b":1}}`,
	"a: http://b] junk\n- stray\nc: *none":   `{"a":"http://b] junk","c":"*none"}`,
}

func TestUnfinishedTextKeepsItsShape(t *testing.T) {
	for text, want := range shapes {
		if got := value.JSON(value.FromNode(Read(text)).JSON); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestValidSpecsHaveTheShapeThatTheGrammarGives(t *testing.T) {
	spans := func(root *grammar.Node) (all []source.Span) {
		root.Walk(func(node *grammar.Node) bool {
			if node != root && node.Kind == grammar.ScalarNode {
				all = append(all, node.Span)
			}
			return true
		})
		return all
	}
	for _, kind := range kinds.All {
		text := manual.Example(kind)
		if want, got := spans(Mend(grammar.Parse(source.New("a.zsdl", []byte(text))))), spans(Read(text)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", kind.Name, got, want)
		}
	}
}

func TestAliasesAndNestingAreBounded(t *testing.T) {
	text := "a: &a [1, 1]\n" + strings.Repeat("a: &a [*a, *a]\n", 100) + "b: " + strings.Repeat("[", 1_000_000)
	if size := len(value.JSON(value.FromNode(Read(text)).JSON)); size > 10*maxNodes {
		t.Errorf("the sketch expands to %d bytes", size)
	}
}

func FuzzRead(f *testing.F) {
	for text := range shapes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Read(text).Walk(func(node *grammar.Node) bool {
			if span := node.Extent(); span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("a node of %q spans %v", text, span)
			}
			return true
		})
	})
}
