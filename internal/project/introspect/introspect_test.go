package introspect_test

import (
	"testing"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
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
