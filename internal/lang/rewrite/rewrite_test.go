package rewrite_test

import (
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
)

// In these texts, «old→new» marks the edit.
func TestApplyRefusesWhatReachesFurther(t *testing.T) {
	for _, c := range []struct {
		format         rewrite.Format
		text, wantsErr string
	}{
		{rewrite.Spec, "a: [«1→[2, 3]», 4] # c\n", ""},
		{rewrite.Spec, "a: w«o→»rd\nb: 1\n", ""},
		{rewrite.Spec, "a:«→ 1»\nb: 1\n", ""},
		{rewrite.Spec, "a: {b: 1«→, c: 2»}\n", ""},
		{rewrite.Spec, "a: [\nb: «1→2»\n", ""},
		{rewrite.Spec, "a: [«1→[1», 2]\n", "syntax error"},
		{rewrite.Spec, "a: [[0, «1→1], [1», 2], 3]\n", "a value on line 1"},
		{rewrite.Spec, "a:\n  b: 1\n«→c:\n»  d: 2\n", "a value on line 3"},
		{rewrite.Spec, "a: |+\n  x\n«→\nb: 1\n»", "a value on line 1"},
		{rewrite.Spec, "a: |\n  x«→\nb: 1\n»", "a value on line 1"},
		{rewrite.Spec, "a: «1→|»\n  # c\nb: 1\n", "line 2"},
		{rewrite.Spec, "a: [«1, # c\n  2→3»]\n", "the comment on line 1"},
		{rewrite.Spec, "a:\n  - [«1→1] #», 2]\n", "a value on line 2"},
		{rewrite.Corpus, "{\"a\": «1→2», \"b\": 1}\nbroken\n", ""},
		{rewrite.Corpus, "{\"a\": 1}«→{\"a\": 2}\n»", "syntax error"},
		{rewrite.Corpus, "{\"a\": «1→1}\n{\"c\": 1», \"b\": 1}\n", "a value on line 1"},
	} {
		head, rest, _ := strings.Cut(c.text, "«")
		change, tail, _ := strings.Cut(rest, "»")
		old, now, _ := strings.Cut(change, "→")
		edit := source.Edit{Span: source.Span{Start: len(head), End: len(head + old)}, Text: now}
		result, err := rewrite.Apply(c.format, source.New("t", []byte(head+old+tail)), []source.Edit{edit})
		switch {
		case c.wantsErr == "" && (err != nil || result.Text != head+now+tail):
			t.Errorf("%q was not made: %v", c.text, err)
		case c.wantsErr != "" && (err == nil || !strings.Contains(err.Error(), c.wantsErr)):
			t.Errorf("%q gave %v, want %q", c.text, err, c.wantsErr)
		}
	}
}

func TestApplyRefusesEditsThatOverlap(t *testing.T) {
	edits := []source.Edit{{Span: source.Span{Start: 3, End: 5}, Text: "x"}, {Span: source.Span{Start: 4, End: 6}, Text: "y"}}
	if _, err := rewrite.Apply(rewrite.Spec, source.New("t", []byte("a: bcd\n")), edits); err == nil {
		t.Error("one edit was dropped without a word")
	}
}

func TestAppendRefusesASpecInBraces(t *testing.T) {
	if _, _, err := rewrite.Append(source.New("t", []byte("{spec: t}\n")), "invariant a: {}\n"); err == nil {
		t.Error("a block was added outside the document")
	}
}
