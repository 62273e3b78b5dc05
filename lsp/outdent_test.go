package lsp

import (
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

func TestOnlyABlocksHeadEndsSteps(t *testing.T) {
	for text, want := range map[string]bool{
		"invariant a:\n  steps: |\n    f()\n\n    invariant b:":     true,
		"invariant a:\n  steps: |\n    f()\n\n    raises B:":        false,
		"invariant a:\n  description: |\n    A\n\n    invariant b:": false,
	} {
		if got := endsSteps(source.New("", []byte(text)), 5); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
