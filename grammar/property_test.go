package grammar_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/specgen"
)

func fileOf(text string) *source.File { return source.New("t.zsdl", []byte(text)) }

// sameFile compares two readings of one source.File.
func sameFile(t *testing.T, want, got *grammar.File) {
	t.Helper()
	if len(want.Tree.Comments)+len(got.Tree.Comments) == 0 {
		got.Tree.Comments = want.Tree.Comments
	}
	if !reflect.DeepEqual(want.Tree, got.Tree) || !reflect.DeepEqual(want.Entries, got.Entries) {
		sameSource := cmp.Comparer(func(a, b *source.File) bool { return a == b })
		t.Fatalf("%q:\nwant %v\ngot  %v\n%s", want.Tree.File.Text, want.Tree.Errors, got.Tree.Errors, cmp.Diff(want.Tree, got.Tree, sameSource))
	}
}

func TestTheFastPathGivesWhatTheProductionsDo(t *testing.T) {
	g := specgen.New(1)
	for range 250 {
		text := g.Spec()
		if errs := parse(text).Errors; len(errs) > 0 {
			t.Fatalf("%q: %v", text, errs)
		}
		for _, file := range []*source.File{fileOf(text), fileOf(g.Edit(text))} {
			sameFile(t, grammar.ParseThoroughly(file), grammar.ParseFile(file))
		}
	}
}

func TestReparsingEqualsStartingAfresh(t *testing.T) {
	g := specgen.New(2)
	for range 100 {
		first := g.Spec()
		text, earlier := first, grammar.ParseFile(fileOf(first))
		for range 12 {
			if text = g.Edit(text); g.IntN(3) == 0 {
				text = g.Edit(first)
			}
			file := fileOf(text)
			earlier = grammar.Reparse(earlier, file)
			sameFile(t, grammar.ParseFile(file), earlier)
		}
	}
}

func TestReparsingReadsOnlyWhatAnEditTouched(t *testing.T) {
	const text = "a: [1]\nb: 2\ntable t:\n  rows:\n  - [1]\n  - [2]\n  - [3]\n  - [4]\n  - [5]\n  - [6]\nc: [3]\n"
	before := grammar.ParseFile(fileOf(text))
	after := grammar.Reparse(before, fileOf(strings.Replace(text, "[4]", "[4,", 1)))
	var shared []string
	for i, block := range after.Tree.Blocks {
		if block.Value == before.Tree.Blocks[i].Value {
			shared = append(shared, block.Key.Text)
		}
	}
	for i, row := range after.Entries[2].(*grammar.Table).Rows.List {
		if row.Node == before.Entries[2].(*grammar.Table).Rows.List[i].Node {
			shared = append(shared, row.Cells()[0].Text)
		}
	}
	if diff := cmp.Diff([]string{"a", "b", "c", "1", "2", "5"}, shared); diff != "" {
		t.Error(diff)
	}
}

func FuzzReparse(f *testing.F) {
	g := specgen.New(3)
	for range 20 {
		text := g.Spec()
		f.Add(text, uint16(g.IntN(len(text))), uint8(g.IntN(3)), "[")
	}
	f.Fuzz(func(t *testing.T, text string, at uint16, cut uint8, typed string) {
		start := int(at) % (len(text) + 1)
		first, second := fileOf(text), fileOf(text[:start]+typed+text[min(start+int(cut), len(text)):])
		edited := grammar.Reparse(grammar.ParseFile(first), second)
		sameFile(t, grammar.ParseThoroughly(second), edited)
		sameFile(t, grammar.ParseFile(first), grammar.Reparse(edited, first))
	})
}
