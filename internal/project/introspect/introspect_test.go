package introspect_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
)

// Any text can be read, and each name is where its use says.
func FuzzUses(f *testing.F) {
	for _, seed := range []string{
		"|\n  import os.path as p\n  d = deque([1], maxlen=2)  # a\n  raises KeyError \"x\": d.pop(lambda a: a.b)\n",
		`'f(''a'', b=/x/g).c[0]'`, `"new A({k: (x, y) => x}).\"\\"`, "import \"", "raises .", "((((", "'", "lambda",
	} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, isSteps bool) {
		key, backend := "call", kinds.PythonModule
		if isSteps {
			key, backend = "steps", kinds.NodeModule
		}
		file := &source.File{Text: key + ": " + text}
		mapping := &grammar.Node{Kind: grammar.MappingNode}
		for _, block := range grammar.ParseUnfinished(file).Tree.Blocks {
			mapping.Pairs = append(mapping.Pairs, grammar.Pair{Key: block.Key, Value: block.Value})
		}
		fields := introspect.Written{File: file, Node: mapping}
		uses := introspect.Invariant{Library: introspect.Library{Backend: backend, Name: "m"}, Field: fields.Get}.Uses()
		for _, use := range uses.Names {
			if written := file.Slice(use.Span); use.Role == introspect.Variable && written != use.Name {
				t.Errorf("the variable %q is placed at %q", use.Name, written)
			}
		}
		for offset := range len(file.Text) {
			if call, argument := uses.CallAt(offset); call != nil && call.Arguments[argument].Start > offset {
				t.Errorf("argument %d starts after offset %d", argument, offset)
			}
		}
	})
}

// Each version of a spec, and of its library, must get the same diagnostics as it would with no memory.
func TestMemoryChangesNoDiagnostic(t *testing.T) {
	text := `spec: a
version: N/A
backend: python_module(first)
provenance: {derived_from: [a test]}
invariant anchored: {steps: &shared assert price(1)}
invariant aliased: {steps: *shared}
invariant called: {call: total(1), eq: 1}
invariant wrong: {steps: assert totla(1)}
table rows:
  columns: [id, call, eq]
  rows: [[a, price(1), 1], [b, total(2), 2]]
`
	members := map[string][]string{"first": {"price", "total"}, "second": {"price"}}
	ask := func(ref introspect.Ref) (*outline.Outline, error) {
		if len(ref.Route) > 0 {
			return nil, nil
		}
		return &outline.Outline{Hidden: members[ref.Name], Certainty: outline.Closed}, nil
	}
	edit := func(old, replacement string) func() {
		return func() { text = strings.Replace(text, old, replacement, 1) }
	}
	memory := &introspect.Memory{}
	for i, step := range []struct {
		change   func()
		mistakes int
	}{
		{func() {}, 1},
		{edit("invariant anchored", "# It moves the rest.\ninvariant anchored"), 1},
		{edit("first", "second"), 3},
		{edit("second", "first"), 1},
		{func() { members["first"] = []string{"price", "totla"} }, 2},
		{edit("assert price", "assert prise"), 3},
		{edit("{steps: &shared", "{skip_if: 'False', steps: &shared"), 3},
		{edit("assert prise", "assert price"), 2},
		{edit("assert price", "assert prise"), 3},
	} {
		step.change()
		checked := project.Check(source.New("a.zspec.zsdl", []byte(text)), &project.Settings{}, func(*checker.Options) {})
		got, want := introspect.Check(checked, ask, memory), introspect.Check(checked, ask, nil)
		if len(want) != step.mistakes || !reflect.DeepEqual(got, want) {
			t.Errorf("step %d: got %v, want the %d of %v", i, got, step.mistakes, want)
		}
	}
}
